// Package compress holds the HTTP content codings, as a Go server deploys them. The stages time the same
// code that the service runs.
package compress

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	fastgzip "github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// None is the name of no compression. Its Compressor is a memory copy.
const None = "none"

// Klauspost names the gzip library that can take the place of Go's standard one, at half its CPU.
const Klauspost = "klauspost"

// RFC 9659 caps the window of zstd over HTTP.
const zstdWindow = 8 << 20

// ErrTooLarge means that the decompressed data passed the caller's limit.
var ErrTooLarge = errors.New("the decompressed data is too large")

// Compressor is safe for concurrent use. Both directions append to dst.
type Compressor struct {
	// Name is also the Content-Encoding, except for None.
	Name  string
	Level int
	// Library is Klauspost, or empty for the coding's usual one.
	Library  string
	Compress func(dst, src []byte) ([]byte, error)
	// Decompress stops with ErrTooLarge once it has produced more than limit bytes. A limit of 0 is none.
	Decompress func(dst, src []byte, limit int) ([]byte, error)
}

// All lists the compressors in the order that reports show them, at the levels that servers use for
// dynamic replies.
var All = []Compressor{
	{Name: None, Compress: func(dst, src []byte) ([]byte, error) { return append(dst, src...), nil }, Decompress: copyWithin},
	Compressor{Name: "gzip", Decompress: pooledReader(func() reader { return new(gzip.Reader) })}.With(6, ""),
	Compressor{Name: "zstd", Decompress: pooledReader(newZstdReader)}.With(3, ""),
	Compressor{Name: "br", Decompress: pooledReader(func() reader { return brotli.NewReader(nil) })}.With(4, ""),
}

var highestLevels = map[string]int{"gzip": 9, "zstd": 22, "br": 11}

// With returns the same coding at a level that Parse allows, and in another library. Level 0 keeps the level.
func (c Compressor) With(level int, library string) Compressor {
	c.Level, c.Library = cmp.Or(level, c.Level), library
	switch {
	case c.Name == "gzip" && library == Klauspost:
		c.Compress = pooledWriter(func() writer { w, _ := fastgzip.NewWriterLevel(nil, c.Level); return w })
	case c.Name == "gzip":
		c.Compress = pooledWriter(func() writer { w, _ := gzip.NewWriterLevel(nil, c.Level); return w })
	case c.Name == "zstd":
		c.Compress = zstdAt(c.Level)
	case c.Name == "br":
		c.Compress = brotliAt(c.Level)
	}
	return c
}

// Parse reads a coding as the flags spell it: gzip, gzip:1 or klauspost-gzip:1. The level is 0 where
// none is given.
func Parse(text string) (name string, level int, library string, err error) {
	name, digits, hasLevel := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	if name == Klauspost+"-gzip" {
		name, library = "gzip", Klauspost
	}
	if _, known := Named(name); !known {
		return "", 0, "", fmt.Errorf("%q is unknown; choose from %s", name, strings.Join(Names(), ", "))
	}
	if !hasLevel {
		return name, 0, library, nil
	}
	if name == None {
		return "", 0, "", fmt.Errorf("%q: no compression has no level; write none", text)
	}
	if level, err = strconv.Atoi(digits); err != nil || level < 1 || level > highestLevels[name] {
		return "", 0, "", fmt.Errorf("%q: no such level; give 1 to %d, as in %s:1", text, highestLevels[name], name)
	}
	return name, level, library, nil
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

// The libraries' constructors fail only on bad options, which Parse has refused.

func newZstdReader() reader {
	r, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	return r
}

// zstdAt has the options of gzhttp, the middleware that Go servers are advised to use. Its small window
// decides the size of a large reply.
func zstdAt(level int) func(dst, src []byte) ([]byte, error) {
	return pooledWriter(func() writer {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(level)), zstd.WithWindowSize(128<<10),
			zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
		return w
	})
}

// A brotli writer picks its match finder by whether its first input reaches 1 MiB, and keeps it through
// Reset. With one pool, a payload's size would depend on what was compressed before it.
func brotliAt(level int) func(dst, src []byte) ([]byte, error) {
	create := func() writer { return brotli.NewWriterLevel(nil, level) }
	small, large := pooledWriter(create), pooledWriter(create)
	return func(dst, src []byte) ([]byte, error) {
		if len(src) >= 1<<20 {
			return large(dst, src)
		}
		return small(dst, src)
	}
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
