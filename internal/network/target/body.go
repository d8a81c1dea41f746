package target

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"

	"whichwire/internal/format/compress"
)

// MaxBody is the largest reply that is read or decompressed.
const MaxBody = 256 << 20

var errTooLarge = errors.New("the reply is over the limit of 256 MiB")

// readBody reads in pieces, so that a reply past the limit costs no more memory than the limit.
func readBody(reply *http.Response) ([]byte, error) {
	if reply.ContentLength > MaxBody {
		return nil, errTooLarge
	}
	var pieces [][]byte
	for size := 0; size <= MaxBody; {
		piece, err := io.ReadAll(io.LimitReader(reply.Body, 16<<10))
		if err != nil || len(piece) == 0 {
			return bytes.Join(pieces, nil), err
		}
		pieces, size = append(pieces, piece), size+len(piece)
	}
	return nil, errTooLarge
}

// compressorOf finds the compressor that a Content-Encoding names.
func compressorOf(contentEncoding string) (compress.Compressor, bool) {
	name := strings.TrimPrefix(strings.ToLower(contentEncoding), "x-")
	if name == "" || name == "identity" {
		name = compress.None
	}
	return compress.Named(name)
}

// Decompress undoes a Content-Encoding, up to MaxBody.
func Decompress(contentEncoding string, body []byte) ([]byte, error) {
	if strings.EqualFold(contentEncoding, "deflate") {
		return inflate(body)
	}
	c, known := compressorOf(contentEncoding)
	if !known {
		return nil, errors.New("the Content-Encoding is unknown")
	}
	return decompress(c, body)
}

// inflate takes both things that servers send as "deflate": zlib, and the bare stream (RFC 9110, 8.4.1.2).
func inflate(body []byte) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(body))
	if err != nil {
		stream = flate.NewReader(bytes.NewReader(body))
	}
	return readBody(&http.Response{Body: stream})
}

// decompress measures first and keeps nothing, so that a body past the limit costs no memory.
func decompress(c compress.Compressor, body []byte) ([]byte, error) {
	if c.Name == compress.None {
		return body, nil
	}
	size, err := c.DecompressedSize(body, MaxBody)
	if err != nil {
		return nil, err
	}
	return c.Decompress(make([]byte, 0, size+bytes.MinRead), body, MaxBody)
}
