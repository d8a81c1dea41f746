package tree

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"time"

	"whichwire/runners/go/codec"
)

// The functions here read null as the zero value, and refuse a wrong type as codec.Require does.

// RejectType refuses a value of the wrong type.
func RejectType(x any, wanted string) {
	found := "a number"
	switch x.(type) {
	case bool:
		found = "a boolean"
	case string, []byte:
		found = "a string"
	case []any:
		found = "an array"
	case map[string]any:
		found = "an object"
	}
	codec.Require(fmt.Errorf("found %s in place of %s", found, wanted))
}

func as[T any](x any, wanted string) T {
	value, ok := x.(T)
	if !ok && x != nil {
		RejectType(x, wanted)
	}
	return value
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

// Content reads a member that may be absent.
func Content(x *any) any {
	if x == nil {
		return nil
	}
	return *x
}

// Object reads an object.
func Object(x any) map[string]any { return as[map[string]any](x, "an object") }

// List reads an array.
func List(x any) []any { return as[[]any](x, "an array") }

// String reads a string.
func String(x any) string { return as[string](x, "a string") }

// Bool reads a boolean.
func Bool(x any) bool { return as[bool](x, "a boolean") }

// IsObject reports whether x is an object.
func IsObject(x any) bool { return is[map[string]any](x) }

// IsList reports whether x is an array.
func IsList(x any) bool { return is[[]any](x) }

// IsString reports whether x is a string.
func IsString(x any) bool { return is[string](x) }

// IsBool reports whether x is a boolean.
func IsBool(x any) bool { return is[bool](x) }

// BoolKey reads a map key that is a bool.
func BoolKey(key string) bool {
	b, err := strconv.ParseBool(key)
	codec.Require(err)
	return b
}

// Bytes reads bytes or base64.
func Bytes(x any) []byte {
	if data, ok := x.([]byte); ok {
		return codec.NonNil(data)
	}
	data, err := base64.StdEncoding.DecodeString(String(x))
	codec.Require(err)
	return data
}

// Time reads a timestamp.
func Time(x any) time.Time {
	if t, ok := x.(time.Time); ok {
		return t.UTC()
	}
	t, err := time.Parse(time.RFC3339Nano, String(x))
	codec.Require(err)
	return t.UTC()
}

// EnumName reads an enum's name, or its number as digits.
func EnumName(x any) string {
	if name, ok := x.(string); ok {
		return name
	}
	return strconv.Itoa(int(Int32(x)))
}
