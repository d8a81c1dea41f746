package codec

import "math"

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

// Path is the way to the field that peek reads, in the forms that libraries can follow.
type Path struct {
	Kind Kind
	// Steps holds a string for each member to enter, and the int 0 for each list's first element.
	Steps []any
	// Slim is a struct that has only the path's fields, so that a decoder skips the rest. Only its
	// New and Read are set. Where struct tags can't spell the path, it is nil and so is Steps.
	Slim *Model
	// Wire scans Protobuf bytes for the field. It is nil where the path leads through a group.
	Wire func(data []byte) (Scalar, error)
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
