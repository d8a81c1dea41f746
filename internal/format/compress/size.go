package compress

import (
	"bytes"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
)

var sizers = map[string]func() reader{
	"gzip": func() reader { return new(gzip.Reader) },
	"zstd": newZstdReader,
	"br":   func() reader { return brotli.NewReader(nil) },
}

// DecompressedSize is the length that Decompress would give, found without holding the data. Past
// limit, it stops with ErrTooLarge. It is not for None.
func (c Compressor) DecompressedSize(src []byte, limit int) (int, error) {
	r := sizers[c.Name]()
	if err := r.Reset(bytes.NewReader(src)); err != nil {
		return 0, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, int64(limit)+1))
	if size > int64(limit) {
		return 0, ErrTooLarge
	}
	return int(size), err
}
