package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Diff returns nil if two messages hold the same values, and otherwise says where they first differ.
// The error quotes neither values nor map keys, since it ends up in results files. Map order doesn't
// count, -0 equals 0, NaN equals NaN, and a member that is null equals one that is absent.
func Diff(m *Message, want, got Value) error {
	if err := diffMessage(m, want, got); err != nil {
		return fmt.Errorf("%s%w", m.Desc.Name(), err)
	}
	return nil
}

var errChanged = errors.New(" has another value")

func diffMessage(m *Message, want, got Value) error {
	if m.IsNull(want) && m.IsNull(got) {
		return nil
	}
	if m.IsAny() {
		return diffAny(m, want, got)
	}
	for _, f := range m.Fields {
		if err := diffField(f, want.Get(f), got.Get(f)); err != nil {
			if m.Shape != Record {
				return err
			}
			return fmt.Errorf(".%s%w", f.Key, err)
		}
	}
	return nil
}

func diffField(f *Field, want, got Value) error {
	a, b := want.Items(), got.Items()
	switch {
	case f.Singular():
		if !f.Optional || want.IsSet() && got.IsSet() {
			return f.DiffElement(want, got)
		}
		switch {
		case want.IsSet() == got.IsSet(), f.Message != nil && f.Message.IsNull(want) && f.Message.IsNull(got):
			return nil
		case want.IsSet():
			return errors.New(" is missing")
		default:
			return errors.New(" is set, but wasn't")
		}
	case len(a) != len(b):
		return errors.New(" has another length")
	case f.List:
		for i := range a {
			if err := f.DiffElement(a[i], b[i]); err != nil {
				return fmt.Errorf("[%d]%w", i, err)
			}
		}
		return nil
	}
	wanted, found := f.SortedEntries(want), f.SortedEntries(got)
	for i := range wanted {
		if f.compareKeys(wanted[i].Key, found[i].Key) != 0 {
			return errors.New(" has other keys")
		}
		if err := f.DiffElement(wanted[i].Value, found[i].Value); err != nil {
			return fmt.Errorf("[…]%w", err)
		}
	}
	return nil
}

// DiffElement compares two of the field's values. Its error reads on from the field's name.
func (f *Field) DiffElement(want, got Value) error {
	same := false
	switch {
	case f.Message != nil:
		return diffMessage(f.Message, want, got)
	case IsFloat(f.Kind):
		same = want.Float() == got.Float() || math.IsNaN(want.Float()) && math.IsNaN(got.Float())
	default:
		same = want.Uint() == got.Uint() && want.Text() == got.Text()
	}
	if !same {
		return errChanged
	}
	return nil
}

// IsNull reports whether JSON spells this value of a Wrapper or Mixed message as null.
func (m *Message) IsNull(v Value) bool {
	switch m.Shape {
	case Wrapper:
		return m.Fields[0].Optional && !v.Get(m.Fields[0]).IsSet()
	case Mixed:
		f := m.Choice(v)
		return f == nil || f.Enum != nil && f.Enum.WellKnown
	default:
		return false
	}
}

// Choice returns the field that is set in a Mixed value, or nil.
func (m *Message) Choice(v Value) *Field {
	for _, f := range m.Fields {
		if v.Get(f).IsSet() {
			return f
		}
	}
	return nil
}

// Entry is one pair of a map.
type Entry struct{ Key, Value Value }

// SortedEntries returns the content of a map field in key order.
func (f *Field) SortedEntries(v Value) []Entry {
	items := v.Items()
	entries := make([]Entry, len(items)/2)
	for i := range entries {
		entries[i] = Entry{items[2*i], items[2*i+1]}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return f.compareKeys(a.Key, b.Key) })
	return entries
}

func (f *Field) compareKeys(a, b Value) int {
	switch {
	case f.MapKey == protoreflect.StringKind:
		return strings.Compare(a.Text(), b.Text())
	case IsSigned(f.MapKey):
		return cmp.Compare(a.Int(), b.Int())
	default:
		return cmp.Compare(a.Uint(), b.Uint())
	}
}

// KeyText spells a map key or a record's id, which is a string, an integer or a boolean, as text.
func KeyText(kind protoreflect.Kind, key Value) string {
	switch {
	case kind == protoreflect.BoolKind:
		return strconv.FormatBool(key.Bool())
	case IsSigned(kind):
		return strconv.FormatInt(key.Int(), 10)
	case IsUnsigned(kind):
		return strconv.FormatUint(key.Uint(), 10)
	default:
		return key.Text()
	}
}
