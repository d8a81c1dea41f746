package harness

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/tree"
)

var errNoPath = errors.New("the message holds no field to read")

// recoded holds each message decoded and encoded again, and the time of the first encode.
type recoded struct {
	values      []any
	output      []byte
	firstEncode time.Duration
}

func recode(c codec.Codec, messages [][]byte) (r recoded, err error) {
	var buf []byte
	for i, data := range messages {
		value, err := c.Decode(data)
		if err != nil {
			return r, fmt.Errorf("decoding: %w", err)
		}
		start := time.Now()
		buf, err = c.Encode(buf[:0], value)
		if i == 0 {
			r.firstEncode = time.Since(start)
		}
		if err != nil {
			return r, fmt.Errorf("encoding: %w", err)
		}
		r.values = append(r.values, value)
		r.output = append(binary.LittleEndian.AppendUint32(r.output, uint32(len(buf))), buf...)
	}
	return r, nil
}

func prepareEncode(c codec.Codec, messages [][]byte) (operation, error) {
	r, err := recode(c, messages)
	values, encode := r.values, c.Encode
	var buf []byte
	return operation{output: r.output, first: r.firstEncode, call: func(i int) (_ uint64, err error) {
		buf, err = encode(buf[:0], values[i])
		return uint64(len(buf)), err
	}}, err
}

func prepareDecode(c codec.Codec, messages [][]byte) (operation, error) {
	decode := FullRead(c)
	op := operation{call: func(i int) (uint64, error) { return decode(messages[i]) }}
	start := time.Now()
	if _, err := op.call(0); err != nil {
		return op, fmt.Errorf("decoding: %w", err)
	}
	op.first = time.Since(start)
	r, err := recode(c, messages)
	op.output = r.output
	return op, err
}

// FullRead returns the work that the decode operation stands for.
func FullRead(c codec.Codec) func([]byte) (uint64, error) {
	if c.Visit != nil {
		return c.Visit
	}
	decode := c.Decode
	return func(data []byte) (uint64, error) {
		_, err := decode(data)
		return uint64(len(data)), err
	}
}

func decodeAndRead(c codec.Codec) func([]byte) (codec.Scalar, error) {
	return func(data []byte) (codec.Scalar, error) {
		value, err := c.Decode(data)
		if err != nil {
			return codec.Scalar{}, err
		}
		return c.Read(value), nil
	}
}

func preparePeek(c codec.Codec, messages [][]byte) (operation, error) {
	if c.Read == nil {
		return operation{}, errNoPath
	}
	peek := c.Peek
	if peek == nil {
		peek = decodeAndRead(c)
	}
	return prepareReads(len(messages), func(i int) (codec.Scalar, error) { return peek(messages[i]) })
}

func prepareRoundtrip(c codec.Codec, messages [][]byte) (operation, error) {
	if c.Read == nil {
		return operation{}, errNoPath
	}
	plains := make([]any, len(messages))
	for i, data := range messages {
		value, err := c.Decode(data)
		if err == nil {
			plains[i], err = c.ToPlain(value)
		}
		if err != nil {
			return operation{}, fmt.Errorf("decoding: %w", err)
		}
	}
	read := decodeAndRead(c)
	if c.InPlace {
		read = c.Peek
	}
	var buf []byte
	op, err := prepareReads(len(plains), func(i int) (codec.Scalar, error) {
		value, err := c.FromPlain(plains[i])
		if err != nil {
			return codec.Scalar{}, err
		}
		if buf, err = c.Encode(buf[:0], value); err != nil {
			return codec.Scalar{}, err
		}
		return read(buf)
	})
	op.first = 0 // the library has already decoded the plain values
	return op, err
}

func prepareReads(count int, read func(i int) (codec.Scalar, error)) (operation, error) {
	op := operation{call: func(i int) (uint64, error) {
		found, err := read(i)
		return found.Bits + uint64(len(found.Text)), err
	}}
	for i := range count {
		start := time.Now()
		found, err := read(i)
		if i == 0 {
			op.first = time.Since(start)
		}
		if err != nil {
			return op, err
		}
		line, err := json.Marshal(jsonValue(found))
		if err != nil {
			return op, err
		}
		op.output = append(append(op.output, line...), '\n')
	}
	return op, nil
}

func jsonValue(s codec.Scalar) any {
	switch s.Kind {
	case codec.String:
		return s.Text
	case codec.Bool:
		return s.Bits != 0
	case codec.Int:
		return int64(s.Bits)
	case codec.Uint:
		return s.Bits
	case codec.Float:
		return tree.JSON.Float64(math.Float64frombits(s.Bits))
	default:
		return nil
	}
}
