package codec

import (
	"fmt"
	"strconv"
)

// rejection is the panic with which generated code refuses a value. That keeps error plumbing out of
// the loops that are timed, and out of source that users read.
type rejection struct{ error }

// Require refuses the value being converted if err isn't nil.
func Require(err error) {
	if err != nil {
		panic(rejection{err})
	}
}

// Catch, when deferred, turns a refusal into *err.
func Catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case rejection:
		*err = caught.error
	default:
		panic(caught)
	}
}

// Conversion makes a Model's FromPlain or ToPlain from generated code that may refuse a value.
func Conversion(convert func(any) any) func(any) (any, error) {
	return func(value any) (converted any, err error) {
		defer Catch(&err)
		return convert(value), nil
	}
}

// UnnamedNumber reads an enum's text that is none of its names: nothing, which is 0, or digits.
func UnnamedNumber(enum, text string) int32 {
	if text == "" {
		return 0
	}
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		Require(fmt.Errorf("%.40q is not a value of the enum %s", text, enum))
	}
	return int32(number)
}

// Narrow fits an enum's number into its FlatBuffers type.
func Narrow[T int8 | int16](number int32) T {
	if int32(T(number)) != number {
		Require(fmt.Errorf("the enum number %d is too large for its FlatBuffers type", number))
	}
	return T(number)
}

// RejectSecondChoice refuses a value in which two members of a oneof are set.
func RejectSecondChoice(key string) {
	Require(fmt.Errorf("%q is set along with another member of its oneof", key))
}

// NonNil returns bytes that no library takes for unset or null.
func NonNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
