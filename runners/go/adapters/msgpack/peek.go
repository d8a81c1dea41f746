package msgpack

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"

	"whichwire/runners/go/codec"
)

// peeker skips its way to the field, as the library's Query does. Query itself can't name every key.
func peeker(path *codec.Path) func([]byte) (codec.Scalar, error) {
	if path == nil || path.Slim == nil {
		return nil
	}
	return func(data []byte) (codec.Scalar, error) {
		decoder := msgpack.GetDecoder()
		defer msgpack.PutDecoder(decoder)
		decoder.Reset(bytes.NewReader(data))
		for _, step := range path.Steps {
			if found, err := enter(decoder, step); !found {
				return codec.Scalar{}, err
			}
		}
		return read(decoder, path.Kind)
	}
}

func enter(decoder *msgpack.Decoder, step any) (found bool, err error) {
	key, isMember := step.(string)
	if !isMember {
		length, err := decoder.DecodeArrayLen()
		return length > 0, err
	}
	length, err := decoder.DecodeMapLen()
	for ; err == nil && length > 0; length-- {
		var name string
		if name, err = decoder.DecodeString(); err != nil || name == key {
			return err == nil, err
		}
		err = decoder.Skip()
	}
	return false, err
}

// The library reads nil as each type's zero.
func read(decoder *msgpack.Decoder, kind codec.Kind) (codec.Scalar, error) {
	switch kind {
	case codec.Bool:
		b, err := decoder.DecodeBool()
		return codec.OfBool(b), err
	case codec.Int:
		n, err := decoder.DecodeInt64()
		return codec.OfInt(n), err
	case codec.Uint:
		n, err := decoder.DecodeUint64()
		return codec.OfUint(n), err
	case codec.Float:
		x, err := decoder.DecodeFloat64()
		return codec.OfFloat(x), err
	default:
		s, err := decoder.DecodeString()
		return codec.OfString(s), err
	}
}
