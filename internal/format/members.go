package format

import "whichwire/internal/schema"

// member is a field of the message being written, with its content.
type member struct {
	*schema.Field
	content schema.Value
	// child is where FlatBuffers has put what the field's slot points to.
	child int
}

// memberStack holds the members of every open message, so that an encoder can put each message's in its
// format's order without allocating.
type memberStack []member

// push adds the fields of a message that hold something, and those of also that don't.
func (s *memberStack) push(m *schema.Message, v schema.Value, also []*schema.Field) []member {
	first := len(*s)
	for f, content := range m.Filled(v) {
		*s = append(*s, member{Field: f, content: content})
	}
	for _, f := range also {
		if content := v.Get(f); f.HoldsNothing(content) {
			*s = append(*s, member{Field: f, content: content})
		}
	}
	return (*s)[first:]
}

func (s *memberStack) pop(members []member) { *s = (*s)[:len(*s)-len(members)] }
