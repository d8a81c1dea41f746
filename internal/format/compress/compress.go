// Package compress holds the HTTP content codings, at the levels that servers use for dynamic replies.
// The stages time the same code that the service runs.
package compress

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// None is the name of no compression. Its Compressor is a memory copy.
const None = "none"

const (
	gzipLevel   = 6
	brotliLevel = 4
	// RFC 9659 caps the window of zstd over HTTP.
	zstdWindow = 8 << 20
)

// ErrTooLarge means that the decompressed data passed the caller's limit.
var ErrTooLarge = errors.New("the decompressed data is too large")

// Compressor is safe for concurrent use. Both directions append to dst.
type Compressor struct {
	// Name is also the Content-Encoding, except for None.
	Name     string
	Compress func(dst, src []byte) ([]byte, error)
	// Decompress stops with ErrTooLarge once it has produced more than limit bytes. A limit of 0 is none.
	Decompress func(dst, src []byte, limit int) ([]byte, error)
}

// All lists the compressors in the order that reports show them.
var All = []Compressor{
	{None, func(dst, src []byte) ([]byte, error) { return append(dst, src...), nil }, copyWithin},
	{"gzip", pooledWriter(newGzipWriter), pooledReader(func() reader { return new(gzip.Reader) })},
	{"zstd", compressZstd, pooledReader(newZstdReader)},
	{"br", compressBrotli, pooledReader(func() reader { return brotli.NewReader(nil) })},
}

// Named finds a compressor.
func Named(name string) (Compressor, bool) {
	for _, c := range All {
		if c.Name == name {
			return c, true
		}
	}
	return Compressor{}, false
}

// Names lists the names of All.
func Names() []string {
	names := make([]string, len(All))
	for i, c := range All {
		names[i] = c.Name
	}
	return names
}

func copyWithin(dst, src []byte, limit int) ([]byte, error) {
	if limit > 0 && len(src) > limit {
		return dst, ErrTooLarge
	}
	return append(dst, src...), nil
}

type writer interface {
	io.WriteCloser
	Reset(io.Writer)
}

type reader interface {
	io.Reader
	Reset(io.Reader) error
}

// The constructors below fail only on bad options, and theirs are constants.

func newGzipWriter() writer {
	w, _ := gzip.NewWriterLevel(nil, gzipLevel)
	return w
}

func newBrotliWriter() writer { return brotli.NewWriterLevel(nil, brotliLevel) }

func newZstdReader() reader {
	r, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	return r
}

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithWindowSize(zstdWindow), zstd.WithZeroFrames(true))
	return e
})

func compressZstd(dst, src []byte) ([]byte, error) { return zstdEncoder().EncodeAll(src, dst), nil }

// A brotli writer picks its match finder by whether its first input reaches 1 MiB, and keeps it through
// Reset. With one pool, a payload's size would depend on what was compressed before it.
var smallBrotli, largeBrotli = pooledWriter(newBrotliWriter), pooledWriter(newBrotliWriter)

func compressBrotli(dst, src []byte) ([]byte, error) {
	if len(src) >= 1<<20 {
		return largeBrotli(dst, src)
	}
	return smallBrotli(dst, src)
}

func pooledWriter(create func() writer) func(dst, src []byte) ([]byte, error) {
	pool := sync.Pool{New: func() any { return create() }}
	return func(dst, src []byte) ([]byte, error) {
		w := pool.Get().(writer)
		defer pool.Put(w)
		out := bytes.NewBuffer(dst)
		w.Reset(out)
		if _, err := w.Write(src); err != nil {
			return dst, err
		}
		err := w.Close()
		return out.Bytes(), err
	}
}

func pooledReader(create func() reader) func(dst, src []byte, limit int) ([]byte, error) {
	pool := sync.Pool{New: func() any { return create() }}
	return func(dst, src []byte, limit int) ([]byte, error) {
		r := pool.Get().(reader)
		if err := r.Reset(bytes.NewReader(src)); err != nil {
			return dst, err
		}
		var source io.Reader = r
		if limit > 0 {
			source = io.LimitReader(r, int64(limit)+1)
		}
		out := bytes.NewBuffer(dst)
		n, err := out.ReadFrom(source)
		switch {
		case err != nil:
			return dst, err
		case limit > 0 && n > int64(limit):
			return dst, ErrTooLarge
		}
		// Only a reader that reached a clean end is reused: brotli's keeps unread input across Reset.
		pool.Put(r)
		return out.Bytes(), nil
	}
}
