// Package sonic adapts bytedance/sonic.
package sonic

import (
	"errors"
	"sync"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/ast"
	"github.com/bytedance/sonic/encoder"

	"whichwire/runners/go/codec"
)

// Library is the adapter.
var Library = codec.Library{
	Name: "sonic", Format: "json", Module: "github.com/bytedance/sonic",
	Traits: []string{"reuses-buffer", "pins-input", "no-utf8-check", "no-control-check"},
	Open: func(m *codec.Message) codec.Codec {
		config := sonic.Config{UseNumber: m.JSON.Untyped}.Froze()
		return codec.Codec{Model: m.JSON, Encode: encode, Decode: codec.Decoder(m.JSON, config.Unmarshal), Peek: peeker(m.Path)}
	},
}

// EncodeInto takes the address of the buffer, which would otherwise move to the heap at each call.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func encode(buf []byte, value any) ([]byte, error) {
	out := buffers.Get().(*[]byte)
	*out = buf
	// As in ConfigFastest. The models' only Marshaler is time.Time, whose output needs no check.
	err := encoder.EncodeInto(out, value, encoder.NoValidateJSONMarshaler)
	buf, *out = *out, nil
	buffers.Put(out)
	return buf, err
}

func peeker(path *codec.Path) func([]byte) (codec.Scalar, error) {
	if path == nil || path.Slim == nil {
		return nil
	}
	return func(data []byte) (codec.Scalar, error) {
		node, err := sonic.GetWithOptions(data, ast.SearchOptions{CopyReturn: true}, path.Steps...)
		if err != nil {
			// sonic reports a null on the way as an error too, so let the decoder tell which it is.
			if errors.Is(err, ast.ErrNotExist) {
				return codec.Scalar{}, nil
			}
			slim := path.Slim.New()
			err := sonic.Unmarshal(data, slim)
			return path.Slim.Read(slim), err
		}
		if node.TypeSafe() == ast.V_NULL {
			return codec.Scalar{}, nil
		}
		text, err := node.String()
		if err != nil {
			return codec.Scalar{}, err
		}
		return path.Kind.Parse(text)
	}
}
