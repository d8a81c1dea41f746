package codec

import (
	"bytes"
	"errors"
	"sync"
)

// Buffered makes an Encode from a library whose encoder writes to a stream. bind creates an encoder
// on out. Encoders are pooled, and write straight into the caller's buffer.
func Buffered(bind func(out *bytes.Buffer) func(value any) error) func([]byte, any) ([]byte, error) {
	type bound struct {
		out    bytes.Buffer
		encode func(any) error
	}
	pool := sync.Pool{New: func() any {
		b := new(bound)
		b.encode = bind(&b.out)
		return b
	}}
	return func(buf []byte, value any) ([]byte, error) {
		b := pool.Get().(*bound)
		b.out = *bytes.NewBuffer(buf)
		if err := b.encode(value); err != nil {
			return buf, err // an encoder may remember its error, so this one isn't used again
		}
		buf, b.out = b.out.Bytes(), bytes.Buffer{}
		pool.Put(b)
		return buf, nil
	}
}

// WithoutNewline removes the line end that a JSON stream encoder puts after each value.
func WithoutNewline(out *bytes.Buffer, encode func(any) error) func(any) error {
	return func(value any) error {
		err := encode(value)
		if err == nil {
			out.Truncate(out.Len() - 1)
		}
		return err
	}
}

// ErrTrailingData means that more follows the message.
var ErrTrailingData = errors.New("there is data after the end of the message")

// RequireEnd refuses anything but white space in what a JSON stream decoder left unread.
func RequireEnd(rest []byte) error {
	if len(bytes.TrimSpace(rest)) > 0 {
		return ErrTrailingData
	}
	return nil
}
