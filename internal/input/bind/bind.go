// Package bind reads a tree as values of a schema, and learns from a sample how the user spells them.
package bind

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// Value reads a document as the message m. Like ProtoJSON, it takes either spelling of a field's name,
// of a number and of an enum. A key that the schema lacks is an error.
func Value(doc *input.Document, m *schema.Message) (schema.Value, error) {
	return newBinder(doc).message(m, doc.Root)
}

// Strictly is Value for a library's output: keys must be the user's, and an empty list or a zero that
// the user writes out may not turn into null.
func Strictly(doc *input.Document, m *schema.Message) (schema.Value, error) {
	b := newBinder(doc)
	b.strict = true
	return b.message(m, doc.Root)
}

type binder struct {
	doc    *input.Document
	strict bool
	// unknown collects the keys that the schema lacks. Where it is nil, such a key is an error.
	unknown  map[string]bool
	sawKnown bool
	// sampler is told what was seen. It is nil unless the document is a sample.
	sampler *Sampler
	keys    map[*schema.Message]map[string]*schema.Field
	// owner is the record field that the value being read belongs to, however deep in wrappers.
	owner *schema.Field
	// members holds what has been read of every open record, in field order.
	members []schema.Member
}

func newBinder(doc *input.Document) *binder {
	return &binder{doc: doc, keys: map[*schema.Message]map[string]*schema.Field{}}
}

// fieldsByKey lets a field's present key win over another field's other spelling.
func (b *binder) fieldsByKey(m *schema.Message) map[string]*schema.Field {
	if keys := b.keys[m]; keys != nil {
		return keys
	}
	keys := make(map[string]*schema.Field, len(m.Fields))
	if !b.strict {
		for _, f := range m.Fields {
			keys[string(f.Desc.Name())] = f
		}
		for _, f := range m.Fields {
			keys[f.Desc.JSONName()] = f
		}
	}
	for _, f := range m.Fields {
		keys[f.Key] = f
	}
	b.keys[m] = keys
	return keys
}

func (b *binder) message(m *schema.Message, node input.Node) (schema.Value, error) {
	switch m.Shape {
	case schema.Record:
		return b.record(m, node)
	case schema.Wrapper:
		if node.Kind == input.Null && m.Fields[0].Optional {
			return schema.Items(nil), nil
		}
		content, err := b.field(m.Fields[0], node)
		return schema.MessageOf(schema.Member{Content: content}), err
	case schema.Mixed:
		return b.mixed(m, node)
	case schema.Timestamp:
		return b.timestamp(node)
	default:
		return b.viaProtoJSON(m, node)
	}
}

func (b *binder) record(m *schema.Message, node input.Node) (schema.Value, error) {
	if node.Kind != input.Object {
		return schema.Value{}, b.doc.Errorf(node.Offset, "%s is %s, but %s is a message; write an object, or change the schema", b.subject(), node.Describe(), m.Desc.Name())
	}
	outer, keys := b.owner, b.fieldsByKey(m)
	first := len(b.members)
	for _, member := range node.All() {
		f := keys[member.Key]
		if b.sawKnown = b.sawKnown || f != nil; f == nil && b.unknown != nil {
			b.unknown[member.Key] = true
			continue
		}
		if f == nil {
			if advice := extensionAdvice(m, member.Key); advice != "" {
				return schema.Value{}, b.doc.Errorf(member.Offset, "%s", advice)
			}
			return schema.Value{}, b.doc.Errorf(member.Offset, "%s has no field %.80q; add it to the schema or remove it from the data (the fields are %s)", m.Desc.Name(), member.Key, m.KeyList())
		}
		at, seen := slices.BinarySearchFunc(b.members[first:], f.Index, func(m schema.Member, index int) int { return m.Index - index })
		if seen {
			return schema.Value{}, b.doc.Errorf(member.Offset, "%.80q sets %s a second time; keep one of the two", member.Key, fieldName(f))
		}
		b.owner = f
		content, err := b.member(f, member)
		if err != nil {
			return schema.Value{}, err
		}
		b.members = slices.Insert(b.members, first+at, schema.Member{Index: f.Index, Content: content})
		b.sampler.sawMember(f, member, content)
	}
	record := schema.MessageOf(b.members[first:]...)
	b.owner, b.members = outer, b.members[:first]
	b.sampler.sawRecord(m)
	return record, b.checkRecord(m, node, record)
}

func (b *binder) member(f *schema.Field, node input.Node) (schema.Value, error) {
	holdsNull := f.Singular() && (f.Enum != nil && f.Enum.WellKnown || f.Message != nil && f.Message.WellKnown && f.Message.Shape == schema.Mixed)
	switch {
	case node.Text == "" && (node.Kind == input.Cell || b.doc.Table != nil && f.Kind != protoreflect.StringKind):
		return schema.Value{}, nil
	case node.Kind == input.Null && !holdsNull && (!b.strict || f.Unset != schema.Written):
		return schema.Value{}, nil
	default:
		return b.field(f, node)
	}
}

func (b *binder) checkRecord(m *schema.Message, node input.Node, record schema.Value) error {
	for _, oneof := range m.Oneofs {
		var set []string
		for _, f := range oneof.Fields {
			if record.Get(f).IsSet() {
				set = append(set, fmt.Sprintf("%q", f.Key))
			}
		}
		if len(set) > 1 {
			return b.doc.Errorf(node.Offset, "%s are in one oneof of %s; keep one of them", strings.Join(set, " and "), m.Desc.Name())
		}
	}
	if m.Desc.RequiredNumbers().Len() == 0 {
		return nil
	}
	for _, f := range m.Fields {
		if f.Desc.Cardinality() == protoreflect.Required && !record.Get(f).IsSet() {
			return b.doc.Errorf(node.Offset, "%s is required; add %q to this object", fieldName(f), f.Key)
		}
	}
	return nil
}

func (b *binder) field(f *schema.Field, node input.Node) (schema.Value, error) {
	switch {
	case f.Singular():
		return b.element(f, node)
	case f.List && node.Kind != input.Array:
		return schema.Value{}, b.mismatch(f, node, "a list", "write an array")
	case f.IsMap() && node.Kind != input.Object:
		return schema.Value{}, b.mismatch(f, node, "a map", "write an object")
	case f.IsMap():
		return b.entries(f, node)
	}
	items := make([]schema.Value, node.Len())
	for i, item := range node.All() {
		var err error
		if items[i], err = b.element(f, item); err != nil {
			return schema.Value{}, err
		}
	}
	return schema.Items(items), nil
}

func (b *binder) entries(f *schema.Field, node input.Node) (schema.Value, error) {
	items := make([]schema.Value, 0, 2*node.Len())
	seen := make(map[string]bool, node.Len())
	for _, member := range node.All() {
		key, ok := mapKey(f.MapKey, member.Key)
		if !ok {
			return schema.Value{}, b.doc.Errorf(member.Offset, "the key %.80q isn't a %s, as the keys of %s are; mend the key, or make the keys strings", member.Key, f.MapKey, fieldName(f))
		}
		if seen[schema.KeyText(f.MapKey, key)] {
			return schema.Value{}, b.doc.Errorf(member.Offset, "the key %.80q is in %s twice; keep one", member.Key, fieldName(f))
		}
		if f.MapKey != protoreflect.StringKind && f.MapKey != protoreflect.BoolKind && !isPlainInteger(member.Key) {
			b.sampler.respelled(b.owner, "has integer keys, which come back as plain digits")
		}
		seen[schema.KeyText(f.MapKey, key)] = true
		value, err := b.element(f, member)
		if err != nil {
			return schema.Value{}, err
		}
		items = append(items, key, value)
	}
	return schema.Items(items), nil
}

func (b *binder) element(f *schema.Field, node input.Node) (schema.Value, error) {
	if f.Message != nil {
		return b.message(f.Message, node)
	}
	return b.scalar(f, node)
}

func (b *binder) mixed(m *schema.Message, node input.Node) (schema.Value, error) {
	for _, f := range m.Fields {
		if holds(f, node) {
			content, err := b.element(f, node)
			return schema.MessageOf(schema.Member{Index: f.Index, Content: content}), err
		}
	}
	if node.Kind != input.Null {
		return schema.Value{}, b.doc.Errorf(node.Offset, "%s is %s, which no field of %s holds; add one to its oneof", b.subject(), node.Describe(), m.Desc.Name())
	}
	return schema.MessageOf(), nil
}

// holds reports whether a field of a Mixed message is the one for this node.
func holds(f *schema.Field, node input.Node) bool {
	switch {
	case f.Message != nil:
		isList := f.Message.Shape == schema.Wrapper && f.Message.Fields[0].List
		return isList && node.Kind == input.Array || !isList && node.Kind == input.Object
	case f.Enum != nil && f.Enum.WellKnown:
		return node.Kind == input.Null
	case schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind):
		_, fits := integer(f.Kind, node.Text)
		return node.Kind == input.Number && fits
	case schema.IsFloat(f.Kind):
		return node.Kind == input.Number
	case f.Kind == protoreflect.BoolKind:
		return node.Kind == input.Bool
	default:
		return node.Kind == input.String || node.Kind == input.Cell
	}
}

func (b *binder) subject() string {
	if b.owner == nil {
		return "the data"
	}
	return fmt.Sprintf("%.80q", b.owner.Key)
}

func (b *binder) mismatch(f *schema.Field, node input.Node, wanted, remedy string) error {
	return b.doc.Errorf(node.Offset, "%s is %s, but %s is %s; %s", b.subject(), node.Describe(), fieldName(f), wanted, remedy)
}

func fieldName(f *schema.Field) string {
	return string(f.Desc.Parent().Name()) + "." + string(f.Desc.Name())
}
