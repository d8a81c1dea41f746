// Package tree supports the generated code that turns typed values into generic trees and back, for
// the parts of a payload that struct tags can't express. A tree is what libraries decode into an `any`.
package tree

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
)

// Dialect is a family of formats that write scalars alike.
type Dialect uint8

const (
	// JSON has only text for bytes, for quoted integers and for floats that aren't finite.
	JSON Dialect = iota
	// Binary is CBOR and MessagePack, which hold those natively.
	Binary
)

// Quoted writes an integer that the user's JSON has in quotes.
func (d Dialect) Quoted(n any) any {
	if d == JSON {
		return Key(n)
	}
	return n
}

// Bytes writes bytes.
func (d Dialect) Bytes(data []byte) any {
	if d == JSON {
		return base64.StdEncoding.EncodeToString(data)
	}
	return append([]byte{}, data...)
}

// Float64 writes a double.
func (d Dialect) Float64(x float64) any {
	switch {
	case d == JSON && math.IsNaN(x):
		return "NaN"
	case d == JSON && math.IsInf(x, 1):
		return "Infinity"
	case d == JSON && math.IsInf(x, -1):
		return "-Infinity"
	default:
		return x
	}
}

// Float32 writes a float.
func (d Dialect) Float32(x float32) any {
	if text, ok := d.Float64(float64(x)).(string); ok {
		return text
	}
	return x
}

// Key writes a map key that is an integer or a bool.
func Key(key any) string { return fmt.Sprint(key) }

// Null writes google.protobuf.NullValue.
func Null(int32) any { return nil }

// Enum writes an enum's name, or the digits that stand for an unnamed number.
func Enum(text string) any {
	if text[0] != '-' && text[0] > '9' {
		return text
	}
	number, _ := strconv.ParseInt(text, 10, 32)
	return number
}
