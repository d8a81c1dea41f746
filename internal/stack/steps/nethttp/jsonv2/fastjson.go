package api

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Without the first option, keys in another case stop matching, and omitempty and nil lists change.
var fastJSON = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false), jsontext.EscapeForHTML(false))

// EncodeJSON writes what encoding/json would, with no HTML escapes.
func EncodeJSON(w io.Writer, value any) error {
	return json.MarshalWrite(w, value, fastJSON)
}

// DecodeJSON reads a whole body.
func DecodeJSON(r io.Reader, value any) error {
	return json.UnmarshalRead(r, value, fastJSON)
}
