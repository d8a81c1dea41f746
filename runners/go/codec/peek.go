package codec

import (
	"math"
	"strconv"
)

// Kind is the type of a Scalar.
type Kind uint8

// The kinds. Absent is what a path gives where it finds nothing.
const (
	Absent Kind = iota
	String
	Bool
	Int
	Uint
	Float
)

// Scalar is the value that peek reads. It is a struct so that returning it allocates nothing.
type Scalar struct {
	Kind Kind
	Bits uint64
	Text string
}

// OfString returns a String.
func OfString(s string) Scalar { return Scalar{Kind: String, Text: s} }

// OfInt returns an Int.
func OfInt(n int64) Scalar { return Scalar{Kind: Int, Bits: uint64(n)} }

// OfUint returns a Uint.
func OfUint(n uint64) Scalar { return Scalar{Kind: Uint, Bits: n} }

// OfFloat returns a Float.
func OfFloat(x float64) Scalar { return Scalar{Kind: Float, Bits: math.Float64bits(x)} }

// OfBool returns a Bool.
func OfBool(b bool) Scalar {
	if b {
		return Scalar{Kind: Bool, Bits: 1}
	}
	return Scalar{Kind: Bool}
}

// Parse reads a scalar of this kind from its text, without any quotes.
func (k Kind) Parse(text string) (Scalar, error) {
	switch k {
	case Bool:
		b, err := strconv.ParseBool(text)
		return OfBool(b), err
	case Int:
		n, err := strconv.ParseInt(text, 10, 64)
		return OfInt(n), err
	case Uint:
		n, err := strconv.ParseUint(text, 10, 64)
		return OfUint(n), err
	case Float:
		x, err := strconv.ParseFloat(text, 64)
		return OfFloat(x), err
	default:
		return OfString(text), nil
	}
}

// Path is the way to the field that peek reads, in the forms that libraries can follow.
type Path struct {
	Kind Kind
	// Steps holds a string for each member to enter, and the int 0 for each list's first element.
	Steps []any
	// Slim is a struct that has only the path's fields, so that a decoder skips the rest. Only its
	// New and Read are set. Where struct tags can't express the path, it is nil and so is Steps.
	Slim *Model
	// Numbers holds the Protobuf field number of each step.
	Numbers []int32
	// Flat reads the field from a FlatBuffer that is known to be sound. A string points into it.
	Flat func(data []byte) Scalar
}

// PeekSlim returns a Peek that decodes into the Path's slim struct, or nil where there is none.
func (m *Message) PeekSlim(unmarshal func(data []byte, into any) error) func([]byte) (Scalar, error) {
	if m.Path == nil || m.Path.Slim == nil {
		return nil
	}
	slim := m.Path.Slim
	return func(data []byte) (Scalar, error) {
		value := slim.New()
		err := unmarshal(data, value)
		return slim.Read(value), err
	}
}
