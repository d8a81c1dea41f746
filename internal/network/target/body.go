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

var (
	errTooLarge      = errors.New("the reply is over the limit of 256 MiB")
	errEvents        = errors.New("the reply is a stream of events, which has no end")
	errUnknownCoding = errors.New("the Content-Encoding is unknown")
)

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

// compressionOf is our name for a Content-Encoding.
func compressionOf(contentEncoding string) string {
	name := strings.TrimPrefix(strings.ToLower(contentEncoding), "x-")
	if name == "" || name == "identity" {
		return compress.None
	}
	return name
}

// Decompress undoes a Content-Encoding, up to MaxBody.
func Decompress(contentEncoding string, body []byte) ([]byte, error) {
	name := compressionOf(contentEncoding)
	c, known := compress.Named(name)
	switch {
	case name == compress.None:
		return body, nil
	case name == "deflate":
		return inflate(body)
	case !known:
		return nil, errUnknownCoding
	}
	// Measuring first keeps nothing, so a body past the limit costs no memory.
	size, err := c.DecompressedSize(body, MaxBody)
	if errors.Is(err, compress.ErrTooLarge) {
		return nil, errTooLarge
	} else if err != nil {
		return nil, err
	}
	return c.Decompress(make([]byte, 0, size+bytes.MinRead), body, MaxBody)
}

// inflate takes both things that servers send as "deflate": zlib, and the bare stream (RFC 9110, 8.4.1.2).
func inflate(body []byte) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(body))
	if err != nil {
		stream = flate.NewReader(bytes.NewReader(body))
	}
	return readBody(&http.Response{Body: stream})
}
