package secret

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON masks one or more JSON values, and keeps the white space and spelling of the rest. What isn't valid
// JSON can't be searched, and gives nil.
func (m *Masker) JSON(content []byte) []byte {
	w := &rewriter{Masker: m, content: content, out: make([]byte, 0, len(content))}
	w.decoder = jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for w.decoder.PeekKind() != jsontext.KindInvalid {
		if _, err := w.value(place{}); err != nil {
			return nil
		}
	}
	if _, err := w.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return append(w.out, content[w.copied:]...)
}

// members finds the places of one object's members, in their order.
type members struct {
	*Masker
	parent place
	// label is the object's "name" or "key", which says what its "value" is, as in a list of headers or settings.
	label string
}

// next returns the place of the next member.
func (o *members) next(name string) place {
	if name == "value" && o.label != "" {
		name = o.label
	}
	return o.under(o.parent, name)
}

// saw notes a member that is a string.
func (o *members) saw(name, text string) {
	if name == "name" || name == "key" {
		o.label = text
	}
}

type rewriter struct {
	*Masker
	decoder      *jsontext.Decoder
	content, out []byte
	// copied is how much of content out stands for.
	copied int
}

// value masks the next value, and returns its text if it is a string.
func (w *rewriter) value(at place) (string, error) {
	if kind := w.decoder.PeekKind(); kind == '{' || kind == '[' {
		return "", w.container(at)
	}
	raw, err := w.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	switch raw.Kind() {
	case '0':
		if at.within {
			w.replace(raw, []byte(w.number(string(raw))))
		}
	case '"':
		// Their only error is for invalid UTF-8, which they replace.
		unquoted, _ := jsontext.AppendUnquote(nil, raw)
		text := string(unquoted)
		if masked := w.string(at, text); masked != text {
			quoted, _ := jsontext.AppendQuote(nil, masked)
			w.replace(raw, quoted)
		}
		return text, nil
	}
	return "", nil
}

func (w *rewriter) container(at place) error {
	open, err := w.decoder.ReadToken()
	if err != nil {
		return err
	}
	isObject := open.Kind() == '{'
	object := members{Masker: w.Masker, parent: at}
	for kind := w.decoder.PeekKind(); kind != '}' && kind != ']'; kind = w.decoder.PeekKind() {
		name, inner := "", at
		if isObject {
			if name, err = w.value(place{}); err != nil {
				return err
			}
			inner = object.next(name)
		}
		text, err := w.value(inner)
		if err != nil {
			return err
		}
		object.saw(name, text)
	}
	_, err = w.decoder.ReadToken()
	return err
}

// replace swaps the value that was just read.
func (w *rewriter) replace(raw jsontext.Value, masked []byte) {
	end := int(w.decoder.InputOffset())
	w.out = append(w.out, w.content[w.copied:end-len(raw)]...)
	w.out = append(w.out, masked...)
	w.copied = end
}
