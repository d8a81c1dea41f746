package schema

import (
	"iter"
	"slices"
)

// Member is the content of one field of a message.
type Member struct {
	// Index is the field's.
	Index   int
	Content Value
}

// MessageOf makes a message of some of its fields, which come in the order of their indexes. Its size
// depends on their number, not on how many fields the message has. It doesn't keep the slice.
func MessageOf(members ...Member) Value {
	if len(members) == 0 {
		return Items(nil)
	}
	if message, fits := fromOnly(members[0]); fits && len(members) == 1 {
		return message
	}
	first, last := members[0].Index, members[len(members)-1].Index
	if last-first >= 2*len(members) {
		return fromMembers(slices.Clone(members))
	}
	items := make([]Value, last-first+1)
	for _, member := range members {
		items[member.Index-first] = member.Content
	}
	return fromField(first, items)
}

// Get reads one field of a message. Every field of an unset message is unset.
func (v Value) Get(f *Field) Value {
	if items, i := v.Items(), f.Index-v.first(); 0 <= i && i < len(items) {
		return items[i]
	}
	if only, ok := v.only(); ok && only.Index == f.Index {
		return only.Content
	}
	members := v.members()
	if i, found := slices.BinarySearchFunc(members, f.Index, func(m Member, index int) int { return m.Index - index }); found {
		return members[i].Content
	}
	return Value{}
}

// Filled goes through the fields of a message that hold something, in field-number order.
func (m *Message) Filled(v Value) iter.Seq2[*Field, Value] {
	return func(yield func(*Field, Value) bool) {
		items, members := v.Items(), v.members()
		if only, ok := v.only(); ok {
			members = []Member{only}
		}
		for i := range len(items) + len(members) {
			var member Member
			if members != nil {
				member = members[i]
			} else {
				member = Member{v.first() + i, items[i]}
			}
			if f := m.Fields[member.Index]; !f.HoldsNothing(member.Content) && !yield(f, member.Content) {
				return
			}
		}
	}
}

// With returns a copy of the message m in which one field is replaced.
func (v Value) With(m *Message, f *Field, content Value) Value {
	items := make([]Value, len(m.Fields))
	for i, other := range m.Fields {
		items[i] = v.Get(other)
	}
	items[f.Index] = content
	return Items(items)
}

// HoldsNothing reports whether v, as the content of f, is what f.Unset spells and what the binary
// formats leave out.
func (f *Field) HoldsNothing(v Value) bool {
	switch {
	case f.Optional:
		return !v.IsSet()
	case !f.Singular():
		return len(v.Items()) == 0
	case IsFloat(f.Kind):
		return v.Uint() == 0
	default:
		return v.Uint() == 0 && v.Text() == ""
	}
}

// EachMessage calls visit for each message that is in the field's content.
func (f *Field) EachMessage(content Value, visit func(*Message, Value)) {
	switch {
	case f.Message == nil || !content.IsSet():
	case f.Singular():
		visit(f.Message, content)
	default:
		for i, item := range content.Items() {
			if f.List || i%2 == 1 {
				visit(f.Message, item)
			}
		}
	}
}

// Walk calls visit for each field of a message that holds something, and, where visit returns true, goes on
// into the messages that the field holds.
func (m *Message) Walk(v Value, visit func(m *Message, f *Field, content Value) bool) {
	for f, content := range m.Filled(v) {
		if visit(m, f, content) {
			f.EachMessage(content, func(inner *Message, v Value) { inner.Walk(v, visit) })
		}
	}
}
