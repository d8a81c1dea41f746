package schema

import (
	"math"
	"unsafe"
)

// Value is the content of a message, a list, a map or a scalar. It carries no type: the Field or
// Message beside it says how to read it. The zero Value is unset, and reads as zero or empty.
// Values are shared between payloads, so they are never changed once built.
//
// There is one for every value in the user's file, so it is packed into two words, as slog.Value is.
type Value struct {
	_ [0]func() // == would compare addresses
	// ref is nil when unset, and isNumber where bits is a number. Otherwise it points to the content,
	// and bits holds the content's form, the index of a message's first field, and a length.
	ref  unsafe.Pointer
	bits uint64
}

type form uint8

const (
	noForm form = iota
	textForm
	itemsForm
	membersForm
	spelledForm
	// These two are messages whose only member, a list or a small number, is held in the Value itself.
	onlyListForm
	onlyNumberForm
)

var isNumber, isEmpty = unsafe.Pointer(new(uint64)), unsafe.Pointer(new(Member))

type spelledFloat struct {
	bits    uint64
	literal string
}

func pointTo[T any](content *T, f form, first, length int) Value {
	v := Value{ref: unsafe.Pointer(content), bits: uint64(f)<<56 | uint64(first)<<32 | uint64(length)}
	if length == 0 {
		v.ref = isEmpty
	}
	return v
}

func (v Value) form() form {
	if v.ref == isNumber {
		return noForm
	}
	return form(v.bits >> 56)
}

func (v Value) first() int  { return int(v.bits >> 32 & (1<<24 - 1)) }
func (v Value) length() int { return int(uint32(v.bits)) }

// Int makes a signed integer or an enum's number.
func Int(n int64) Value { return Uint(uint64(n)) }

// Uint makes an unsigned integer.
func Uint(n uint64) Value { return Value{ref: isNumber, bits: n} }

// Float makes a double, or a float that has been rounded to 32 bits.
func Float(x float64) Value { return Uint(math.Float64bits(x)) }

// SpelledFloat makes a double that remembers the user's digits, such as 2.0, as its Text.
func SpelledFloat(x float64, literal string) Value {
	return pointTo(&spelledFloat{math.Float64bits(x), literal}, spelledForm, 0, 1)
}

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Uint(1)
	}
	return Uint(0)
}

// Text makes a string or bytes.
func Text(s string) Value { return pointTo(unsafe.StringData(s), textForm, 0, len(s)) }

// Items makes a message (one item per field), a list, or a map (keys and values in turn).
func Items(items []Value) Value { return pointTo(unsafe.SliceData(items), itemsForm, 0, len(items)) }

// IsSet reports whether the value is present. That matters only for Optional fields.
func (v Value) IsSet() bool { return v.ref != nil }

// Int reads a signed integer or an enum's number.
func (v Value) Int() int64 { return int64(v.Uint()) }

// Uint reads an unsigned integer.
func (v Value) Uint() uint64 {
	switch v.form() {
	case noForm:
		return v.bits
	case spelledForm:
		return (*spelledFloat)(v.ref).bits
	default:
		return 0
	}
}

// Float reads a float or a double.
func (v Value) Float() float64 { return math.Float64frombits(v.Uint()) }

// Bool reads a boolean.
func (v Value) Bool() bool { return v.Uint() != 0 }

// Text reads a string or bytes.
func (v Value) Text() string {
	switch v.form() {
	case textForm:
		return unsafe.String((*byte)(v.ref), v.length())
	case spelledForm:
		return (*spelledFloat)(v.ref).literal
	default:
		return ""
	}
}

// Items reads a list's elements, or a map's keys and values in turn. For a message's fields, use Get.
func (v Value) Items() []Value {
	if v.form() != itemsForm {
		return nil
	}
	return unsafe.Slice((*Value)(v.ref), v.length())
}

func (v Value) members() []Member {
	if v.form() != membersForm {
		return nil
	}
	return unsafe.Slice((*Member)(v.ref), v.length())
}

// fromField makes a message whose items start at the field of the given index.
func fromField(index int, items []Value) Value {
	return pointTo(unsafe.SliceData(items), itemsForm, index, len(items))
}

func fromMembers(members []Member) Value {
	return pointTo(unsafe.SliceData(members), membersForm, 0, len(members))
}

// fromOnly makes a message of one member without allocating, if it can. Nested arrays and mixed lists have
// such a message for every two bytes of the file.
func fromOnly(only Member) (Value, bool) {
	switch content := only.Content; {
	case content.ref == isNumber && content.bits <= math.MaxInt32:
		return pointTo((*Member)(isEmpty), onlyNumberForm, only.Index, int(content.bits)), true
	case content.form() == itemsForm && content.first() == 0:
		return pointTo((*Value)(content.ref), onlyListForm, only.Index, content.length()), true
	default:
		return Value{}, false
	}
}

// only is the inverse of fromOnly.
func (v Value) only() (Member, bool) {
	switch v.form() {
	case onlyNumberForm:
		return Member{v.first(), Uint(uint64(uint32(v.bits)))}, true
	case onlyListForm:
		return Member{v.first(), pointTo((*Value)(v.ref), itemsForm, 0, v.length())}, true
	default:
		return Member{}, false
	}
}
