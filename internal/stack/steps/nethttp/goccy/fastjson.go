package api

import (
	"io"

	"github.com/goccy/go-json"
)

// EncodeJSON writes what encoding/json would, with no HTML escapes.
func EncodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// DecodeJSON reads a whole body.
func DecodeJSON(r io.Reader, value any) error {
	body, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, value)
}
