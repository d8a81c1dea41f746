// Package steps is the code that advice for a net/http server quotes. whichwire embeds its text and
// doesn't link it; its tests run it. The quoting replaces the names that start with "the",
// and each function's prefix such as "gzip".
package steps

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	klauspost "github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var (
	theCoding             string
	theLevel, theMinBytes int
	newWriter             func() any
	newReader             func(io.Reader) (io.Reader, error)
)

type theWriter interface {
	io.WriteCloser
	Reset(io.Writer)
}

// step: send
var writers = sync.Pool{New: newWriter}

func send(w http.ResponseWriter, r *http.Request, body []byte) {
	w.Header().Add("Vary", "Accept-Encoding")
	if len(body) < theMinBytes || !strings.Contains(r.Header.Get("Accept-Encoding"), theCoding) {
		_, _ = w.Write(body)
		return
	}
	w.Header().Set("Content-Encoding", theCoding)
	compressor := writers.Get().(theWriter)
	defer writers.Put(compressor)
	compressor.Reset(w)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
}

// end of step

// step: receive
func receive(w http.ResponseWriter, r *http.Request) (_ []byte, err error) {
	var body io.Reader = r.Body
	if r.Header.Get("Content-Encoding") == theCoding {
		if body, err = newReader(body); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(http.MaxBytesReader(w, io.NopCloser(body), 8<<20))
}

// end of step

// step: gzip writer
func gzipWriter() any {
	w, _ := gzip.NewWriterLevel(nil, theLevel)
	return w
}

// end of step

// step: klauspost writer
func klauspostWriter() any {
	w, _ := klauspost.NewWriterLevel(nil, theLevel)
	return w
}

// end of step

// step: zstd writer
func zstdWriter() any {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(theLevel)), zstd.WithEncoderConcurrency(1))
	return w
}

// end of step

// step: br writer
func brWriter() any { return brotli.NewWriterLevel(nil, theLevel) }

// end of step

// step: gzip reader
func gzipReader(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }

// end of step

// step: zstd reader
func zstdReader(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
}

// end of step

// step: br reader
func brReader(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil }

// end of step
