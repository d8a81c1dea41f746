package input

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"

	"whichwire/internal/sys/badinput"
)

// gunzip undoes gzip, and returns any other content as it is. MaxBytes applies to what comes out.
func gunzip(name string, content []byte) ([]byte, error) {
	if !bytes.HasPrefix(content, []byte("\x1f\x8b")) {
		return content, nil
	}
	// The first pass keeps nothing, so that a file that is too large costs no memory.
	size, err := inflate(io.Discard, content)
	if size > MaxBytes {
		return nil, badinput.Errorf("%s: it decompresses to more than the limit of %d MiB; measure one reply, or a part of the file", name, MaxBytes>>20)
	}
	if err != nil {
		return nil, badinput.Errorf("%s: the gzip data is cut off or damaged (%v); save it again whole, with nothing after it", name, err)
	}
	unpacked := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = inflate(unpacked, content)
	return unpacked.Bytes(), err
}

func inflate(to io.Writer, packed []byte) (int64, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, err
	}
	return io.Copy(to, io.LimitReader(reader, MaxBytes+1))
}
