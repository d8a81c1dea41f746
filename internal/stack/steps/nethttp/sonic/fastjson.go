package api

import (
	"io"

	"github.com/bytedance/sonic"
)

// Sorted keys keep an ETag steady. Copied strings let a body be freed.
var fastJSON = sonic.Config{SortMapKeys: true, CompactMarshaler: true, CopyString: true, ValidateString: true}.Froze()

// EncodeJSON writes what encoding/json would, with no HTML escapes.
func EncodeJSON(w io.Writer, value any) error {
	return fastJSON.NewEncoder(w).Encode(value)
}

// DecodeJSON reads a whole body.
func DecodeJSON(r io.Reader, value any) error {
	body, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return fastJSON.Unmarshal(body, value)
}
