package tree

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
)

// number is any library's number, without loss. An integer is a sign and a magnitude.
type number struct {
	valid, whole, negative bool
	magnitude              uint64
	float                  float64
}

// numberOf takes Go's numbers, and the types in which JSON libraries keep digits, which all have a
// String method.
func numberOf(x any) number {
	if digits, ok := x.(fmt.Stringer); ok {
		return numberOfText(digits.String())
	}
	switch v := reflect.ValueOf(x); {
	case v.CanInt():
		return numberOfInt(v.Int())
	case v.CanUint():
		return numberOfUint(v.Uint())
	case v.CanFloat():
		return numberOfFloat(v.Float())
	default:
		return number{}
	}
}

func numberOfUint(n uint64) number {
	return number{valid: true, whole: true, magnitude: n, float: float64(n)}
}

func numberOfInt(n int64) number {
	if n >= 0 {
		return numberOfUint(uint64(n))
	}
	return number{valid: true, whole: true, negative: true, magnitude: -uint64(n), float: float64(n)}
}

func numberOfFloat(x float64) number {
	n := number{valid: true, negative: x < 0, float: x}
	if size := math.Abs(x); size < 1<<64 && size == math.Trunc(size) {
		n.whole, n.magnitude = true, uint64(size)
	}
	return n
}

func numberOfText(text string) number {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return numberOfInt(n)
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return numberOfUint(n)
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return numberOfFloat(x)
	}
	return number{}
}

// fits reports whether n is an integer from -below to above.
func (n number) fits(below, above uint64) bool {
	if n.negative {
		return n.whole && n.magnitude <= below
	}
	return n.whole && n.magnitude <= above
}

// typedNumber reads a field that the schema says is a number, which may then be in quotes.
func typedNumber(x any) number {
	switch x := x.(type) {
	case nil:
		return numberOfUint(0)
	case string:
		return numberOfText(x)
	default:
		return numberOf(x)
	}
}

func integer(x any, below, above uint64) uint64 {
	n := typedNumber(x)
	if !n.fits(below, above) {
		RejectType(x, "an integer in the field's range")
	}
	if n.negative {
		return -n.magnitude
	}
	return n.magnitude
}

// Int32 reads an int32.
func Int32(x any) int32 { return int32(integer(x, 1<<31, math.MaxInt32)) }

// Int64 reads an int64.
func Int64(x any) int64 { return int64(integer(x, 1<<63, math.MaxInt64)) }

// Uint32 reads a uint32.
func Uint32(x any) uint32 { return uint32(integer(x, 0, math.MaxUint32)) }

// Uint64 reads a uint64.
func Uint64(x any) uint64 { return integer(x, 0, math.MaxUint64) }

// Float64 reads a double.
func Float64(x any) float64 {
	n := typedNumber(x)
	if !n.valid {
		RejectType(x, "a number")
	}
	return n.float
}

// Float32 reads a float.
func Float32(x any) float32 { return float32(Float64(x)) }

// IsInt32 reports whether x is a bare number that an int32 holds.
func IsInt32(x any) bool { return numberOf(x).fits(1<<31, math.MaxInt32) }

// IsInt64 reports whether x is a bare number that an int64 holds.
func IsInt64(x any) bool { return numberOf(x).fits(1<<63, math.MaxInt64) }

// IsUint32 reports whether x is a bare number that a uint32 holds.
func IsUint32(x any) bool { return numberOf(x).fits(0, math.MaxUint32) }

// IsUint64 reports whether x is a bare number that a uint64 holds.
func IsUint64(x any) bool { return numberOf(x).fits(0, math.MaxUint64) }

// IsFloat32 reports whether x is a bare number that a float holds.
func IsFloat32(x any) bool {
	n := numberOf(x)
	return n.valid && float64(float32(n.float)) == n.float
}

// IsFloat64 reports whether x is a bare number.
func IsFloat64(x any) bool { return numberOf(x).valid }
