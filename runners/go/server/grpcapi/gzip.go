package grpcapi

import (
	"io"
	"sync"

	fastgzip "github.com/klauspost/compress/gzip"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/gzip"

	"whichwire/internal/format/compress"
)

// useGzip sets up the compressor with which gRPC answers a client that itself compresses with gzip.
func useGzip(c compress.Compressor) error {
	if c.Library != compress.Klauspost {
		return gzip.SetLevel(c.Level)
	}
	encoding.RegisterCompressor(&klauspostGzip{Compressor: encoding.GetCompressor(gzip.Name), level: c.Level})
	return nil
}

// klauspostGzip is gRPC's own gzip with another writer.
type klauspostGzip struct {
	encoding.Compressor
	level   int
	writers sync.Pool
}

func (k *klauspostGzip) Compress(out io.Writer) (io.WriteCloser, error) {
	if w, pooled := k.writers.Get().(*fastgzip.Writer); pooled {
		w.Reset(out)
		return pooledWriter{w, &k.writers}, nil
	}
	w, err := fastgzip.NewWriterLevel(out, k.level)
	return pooledWriter{w, &k.writers}, err
}

type pooledWriter struct {
	*fastgzip.Writer
	pool *sync.Pool
}

func (w pooledWriter) Close() error {
	defer w.pool.Put(w.Writer)
	return w.Writer.Close()
}
