package format

import (
	"encoding/base64"
	"strconv"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// source is what the decoders call their input in errors.
const source = "input"

func parseJSON(data []byte) (*input.Document, error) { return input.ParseJSON(source, data) }

// LocateInJSON tells where each member of a record lies in a value's JSON, with its key and any comma before it.
func LocateInJSON(m *schema.Message, v schema.Value, found func(f *schema.Field, start, end int)) {
	s := treeEncoder{create: newJSONWriter}.newSpeller()
	s.written = found
	s.message(m, v)
}

type jsonWriter struct{ *output }

func newJSONWriter(o *output) treeWriter { return &jsonWriter{o} }

func (w *jsonWriter) null()          { w.out = append(w.out, "null"...) }
func (w *jsonWriter) boolean(b bool) { w.out = strconv.AppendBool(w.out, b) }
func (w *jsonWriter) text(s string)  { w.out = input.AppendString(w.out, s) }
func (w *jsonWriter) bytes(s string) { w.text(base64.StdEncoding.EncodeToString([]byte(s))) }

func (w *jsonWriter) signed(n int64, quoted bool) {
	w.quote(quoted)
	w.out = strconv.AppendInt(w.out, n, 10)
	w.quote(quoted)
}

func (w *jsonWriter) unsigned(n uint64, quoted bool) {
	w.quote(quoted)
	w.out = strconv.AppendUint(w.out, n, 10)
	w.quote(quoted)
}

func (w *jsonWriter) quote(wanted bool) {
	if wanted {
		w.out = append(w.out, '"')
	}
}

func (w *jsonWriter) float(x float64, bits int, literal string) {
	switch {
	case literal != "":
		w.out = append(w.out, literal...)
	case input.NonFinite(x) != "":
		w.text(input.NonFinite(x))
	default:
		w.out = input.AppendFloat(w.out, x, bits)
	}
}

func (w *jsonWriter) open(kind input.Kind, _ int) { w.bracket(kind, '[', '{') }
func (w *jsonWriter) close(kind input.Kind)       { w.bracket(kind, ']', '}') }

func (w *jsonWriter) bracket(kind input.Kind, square, curly byte) {
	if kind == input.Array {
		w.out = append(w.out, square)
	} else {
		w.out = append(w.out, curly)
	}
}

func (w *jsonWriter) item(index int) {
	if index > 0 {
		w.out = append(w.out, ',')
	}
}

func (w *jsonWriter) key(index int, name string) {
	w.item(index)
	w.text(name)
	w.out = append(w.out, ':')
}
