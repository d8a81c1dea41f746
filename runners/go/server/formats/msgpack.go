package formats

import "errors"

var (
	errTruncated = errors.New("it declares more than it holds")
	errTrailing  = errors.New("it goes on after its first value")
	errTooDeep   = errors.New("it is nested too deeply")
	errReserved  = errors.New("it has the reserved byte 0xc1")
)

// checkMessagePack walks the body without allocating. The library trusts a declared length and recurses
// without limit, so five bytes could otherwise ask it for gigabytes.
func checkMessagePack(body []byte) error {
	rest, err := skipMessagePack(body, maxNesting)
	if err == nil && len(rest) > 0 {
		return errTrailing
	}
	return err
}

// layout says what follows a type byte: a length of some width, that many bytes or groups of values,
// and a fixed number of bytes.
type layout struct{ width, values, fixed uint8 }

// layouts covers the type bytes from 0xc0.
var layouts = [32]layout{
	0x04: {width: 1}, {width: 2}, {width: 4}, // bin
	{width: 1, fixed: 1}, {width: 2, fixed: 1}, {width: 4, fixed: 1}, // ext
	{fixed: 4}, {fixed: 8}, // float
	{fixed: 1}, {fixed: 2}, {fixed: 4}, {fixed: 8}, // uint
	{fixed: 1}, {fixed: 2}, {fixed: 4}, {fixed: 8}, // int
	{fixed: 2}, {fixed: 3}, {fixed: 5}, {fixed: 9}, {fixed: 17}, // fixext
	{width: 1}, {width: 2}, {width: 4}, // str
	{width: 2, values: 1}, {width: 4, values: 1}, // array
	{width: 2, values: 2}, {width: 4, values: 2}, // map
}

func skipMessagePack(body []byte, depth int) ([]byte, error) {
	if len(body) == 0 {
		return nil, errTruncated
	}
	var l layout
	var length uint64
	switch code := body[0]; {
	case code < 0x80 || code >= 0xe0:
	case code < 0x90:
		l.values, length = 2, uint64(code&0x0f)
	case code < 0xa0:
		l.values, length = 1, uint64(code&0x0f)
	case code < 0xc0:
		length = uint64(code & 0x1f)
	case code == 0xc1:
		return nil, errReserved
	default:
		l = layouts[code-0xc0]
	}
	if body = body[1:]; len(body) < int(l.width) {
		return nil, errTruncated
	}
	for _, b := range body[:l.width] {
		length = length<<8 | uint64(b)
	}
	if body = body[l.width:]; uint64(len(body)) < length+uint64(l.fixed) {
		return nil, errTruncated
	}
	if l.values == 0 {
		return body[length+uint64(l.fixed):], nil
	}
	if depth == 0 {
		return nil, errTooDeep
	}
	var err error
	for n := length * uint64(l.values); n > 0 && err == nil; n-- {
		body, err = skipMessagePack(body, depth-1)
	}
	return body, err
}
