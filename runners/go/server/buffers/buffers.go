// Package buffers pools the byte slices that requests are read and replies are encoded into.
package buffers

import "sync"

const (
	initialBytes = 4 << 10
	// A larger buffer isn't kept, so that one huge reply doesn't pin its memory.
	maxKeptBytes = 32 << 20
)

var pool = sync.Pool{New: func() any {
	buf := make([]byte, 0, initialBytes)
	return &buf
}}

// Get returns an empty buffer. Store what it grows into before Put.
func Get() *[]byte { return pool.Get().(*[]byte) }

// Put takes a buffer back.
func Put(buf *[]byte) {
	if size := cap(*buf); initialBytes <= size && size <= maxKeptBytes {
		*buf = (*buf)[:0]
		pool.Put(buf)
	}
}
