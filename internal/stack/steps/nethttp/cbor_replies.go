package api

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// These options follow encoding/json: its tags, its times, and a type's own MarshalJSON or MarshalText.
var cborReplies, _ = cbor.EncOptions{
	Sort:                    cbor.SortBytewiseLexical,
	Time:                    cbor.TimeRFC3339Nano,
	OmitEmpty:               cbor.OmitEmptyGoValue,
	BinaryMarshaler:         cbor.BinaryMarshalerNone,
	TextMarshaler:           cbor.TextMarshalerTextString,
	JSONMarshalerTranscoder: jsonToCBOR{},
}.EncMode()

// SendBinary sends CBOR where that is the first type in Accept, and reports whether it did.
func SendBinary(w http.ResponseWriter, r *http.Request, status int, value any) bool {
	w.Header().Add("Vary", "Accept")
	if first, _, _ := strings.Cut(r.Header.Get("Accept"), ","); first != "application/cbor" || status >= 400 {
		return false
	}
	body, err := cborReplies.Marshal(value)
	if err != nil {
		return false
	}
	w.Header().Set("Content-Type", "application/cbor")
	w.WriteHeader(status)
	_, _ = w.Write(body)
	return true
}

type jsonToCBOR struct{}

func (jsonToCBOR) Transcode(w io.Writer, r io.Reader) error {
	decoder := json.NewDecoder(r)
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	return cborReplies.NewEncoder(w).Encode(withNumbers(value))
}

// withNumbers keeps whole numbers exact, which a float64 wouldn't.
func withNumbers(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		if whole, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return whole
		}
		value, _ = v.Float64()
	}
	return value
}
