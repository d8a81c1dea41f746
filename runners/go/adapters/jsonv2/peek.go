package jsonv2

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/runners/go/codec"
)

type tokenizer struct {
	in      bytes.Buffer
	decoder jsontext.Decoder
}

var tokenizers = sync.Pool{New: func() any { return new(tokenizer) }}

// peeker reads tokens as far as the field, and skips the values on the way.
func peeker(path *codec.Path) func([]byte) (codec.Scalar, error) {
	if path == nil || path.Slim == nil {
		return nil
	}
	return func(data []byte) (codec.Scalar, error) {
		t := tokenizers.Get().(*tokenizer)
		defer tokenizers.Put(t)
		t.in = *bytes.NewBuffer(data)
		t.decoder.Reset(&t.in)
		for _, step := range path.Steps {
			if found, err := enter(&t.decoder, step); !found {
				return codec.Scalar{}, err
			}
		}
		token, err := t.decoder.ReadToken()
		if err != nil || token.Kind() == 'n' {
			return codec.Scalar{}, err
		}
		return path.Kind.Parse(token.String())
	}
}

func enter(decoder *jsontext.Decoder, step any) (found bool, err error) {
	opening, err := decoder.ReadToken()
	if err != nil {
		return false, err
	}
	key, isMember := step.(string)
	if !isMember {
		return opening.Kind() == '[' && decoder.PeekKind() != ']', nil
	}
	if opening.Kind() != '{' {
		return false, nil
	}
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil || name.String() == key {
			return err == nil, err
		}
		if err := decoder.SkipValue(); err != nil {
			return false, err
		}
	}
	return false, nil
}
