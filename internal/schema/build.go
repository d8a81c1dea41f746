package schema

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Comments that carry what Protobuf can't say. Each stands on a line of its own before a declaration.
const (
	// WrapperDirective gives a message of one field the Wrapper shape.
	WrapperDirective = "whichwire:wrapper"
	// MixedDirective gives a message of one oneof the Mixed shape.
	MixedDirective = "whichwire:mixed"
	// KeyDirective, followed by a quoted string, is a JSON key that json_name can't hold.
	KeyDirective = "whichwire:key"
	// EndpointDirective, followed by a quoted string, names the endpoint whose body a message is.
	EndpointDirective = "whichwire:endpoint"
)

var wellKnownShapes = map[protoreflect.Name]Shape{
	"Timestamp": Timestamp, "Duration": Duration, "Any": Opaque, "FieldMask": Opaque, "Empty": Record,
	"Value": Mixed, "Struct": Wrapper, "ListValue": Wrapper,
	"DoubleValue": Wrapper, "FloatValue": Wrapper, "Int64Value": Wrapper, "UInt64Value": Wrapper,
	"Int32Value": Wrapper, "UInt32Value": Wrapper, "BoolValue": Wrapper, "StringValue": Wrapper, "BytesValue": Wrapper,
}

const wellKnownPackage = "google.protobuf"

// New models the roots and every type that they reach. Fields start with the spelling of a .proto
// with no sample: JSON field names, bare numbers, enum names, and zeros written.
func New(source *Source, roots ...protoreflect.MessageDescriptor) (*Schema, error) {
	b := builder{&Schema{Source: source, byName: map[protoreflect.FullName]*Message{}}, map[protoreflect.FullName]*Enum{}}
	for _, root := range roots {
		b.message(root)
	}
	b.assignNames()
	return b.Schema, nil
}

// IsWellKnown reports whether the message is one of those that JSON spells in a way of its own.
func IsWellKnown(desc protoreflect.MessageDescriptor) bool {
	_, known := wellKnownShapes[desc.Name()]
	return known && desc.FullName().Parent() == wellKnownPackage
}

type builder struct {
	*Schema
	enums map[protoreflect.FullName]*Enum
}

func (b builder) message(desc protoreflect.MessageDescriptor) *Message {
	if m := b.byName[desc.FullName()]; m != nil {
		return m
	}
	m := &Message{Desc: desc, Source: b.Source}
	b.byName[desc.FullName()] = m
	b.Messages = append(b.Messages, m)

	for i := range desc.Fields().Len() {
		m.Fields = append(m.Fields, b.field(desc.Fields().Get(i)))
	}
	slices.SortFunc(m.Fields, func(a, b *Field) int { return cmp.Compare(a.Number, b.Number) })
	oneofs := map[protoreflect.OneofDescriptor]*Oneof{}
	keys := map[string]bool{}
	for i, f := range m.Fields {
		f.Index = i
		if keys[f.Key] {
			f.Key = string(f.Desc.Name()) // proto2 lets two fields share a JSON name
		}
		keys[f.Key] = true
		if o := f.Desc.ContainingOneof(); o != nil && !o.IsSynthetic() {
			if oneofs[o] == nil {
				oneofs[o] = &Oneof{}
				m.Oneofs = append(m.Oneofs, oneofs[o])
			}
			f.Oneof = oneofs[o]
			f.Oneof.Fields = append(f.Oneof.Fields, f)
		}
	}

	if IsWellKnown(desc) {
		m.Shape, m.WellKnown = wellKnownShapes[desc.Name()], true
	}
	if _, ok := directive(desc, WrapperDirective); ok && len(m.Fields) == 1 {
		m.Shape = Wrapper
	}
	if _, ok := directive(desc, MixedDirective); ok && len(m.Oneofs) == 1 && len(m.Oneofs[0].Fields) == len(m.Fields) {
		m.Shape = Mixed
	}
	if m.Shape == Wrapper && m.Fields[0].Optional {
		m.Fields[0].Unset = Null
	}
	return m
}

func (b builder) field(desc protoreflect.FieldDescriptor) *Field {
	f := &Field{
		Number: int32(desc.Number()), List: desc.IsList(), Optional: desc.HasPresence(), Packed: desc.IsPacked(),
		Key: desc.JSONName(), Desc: desc,
	}
	if quoted, ok := directive(desc, KeyDirective); ok {
		if key, err := strconv.Unquote(quoted); err == nil {
			f.Key = key
		}
	}
	if f.Optional {
		f.Unset = Omitted
	}
	value := desc
	if desc.IsMap() {
		f.MapKey, value = desc.MapKey().Kind(), desc.MapValue()
	}
	f.Kind = value.Kind()
	switch {
	case value.Message() != nil:
		f.Group = f.Kind == protoreflect.GroupKind && !desc.IsMap()
		f.Kind, f.Message = protoreflect.MessageKind, b.message(value.Message())
	case value.Enum() != nil:
		f.Enum = b.enum(value.Enum())
	}
	return f
}

func (b builder) enum(desc protoreflect.EnumDescriptor) *Enum {
	if e := b.enums[desc.FullName()]; e != nil {
		return e
	}
	e := &Enum{Desc: desc, Width: 1, WellKnown: desc.FullName() == wellKnownPackage+".NullValue"}
	b.enums[desc.FullName()] = e
	b.Enums = append(b.Enums, e)
	for i := range desc.Values().Len() {
		value := desc.Values().Get(i)
		e.Values = append(e.Values, EnumValue{Name: string(value.Name()), Number: int32(value.Number())})
		e.Hold(int64(value.Number()))
	}
	slices.SortStableFunc(e.Values, func(a, b EnumValue) int { return cmp.Compare(a.Number, b.Number) })
	e.Values = slices.CompactFunc(e.Values, func(a, b EnumValue) bool { return a.Number == b.Number })
	return e
}

// Hold widens the enum's FlatBuffers type, if need be, to hold n.
func (e *Enum) Hold(n int64) { e.Width = max(e.Width, EnumWidth(n)) }

// EnumWidth is the size in bytes of the smallest signed integer that holds n.
func EnumWidth(n int64) int {
	switch {
	case math.MinInt8 <= n && n <= math.MaxInt8:
		return 1
	case math.MinInt16 <= n && n <= math.MaxInt16:
		return 2
	default:
		return 4
	}
}

// NameOf returns the name of an enum number, if it has one.
func (e *Enum) NameOf(n int64) (string, bool) {
	i, found := slices.BinarySearchFunc(e.Values, n, func(v EnumValue, n int64) int { return cmp.Compare(int64(v.Number), n) })
	if !found {
		return "", false
	}
	return e.Values[i].Name, true
}

// EndpointOf returns what a message's EndpointDirective names, or nothing.
func EndpointOf(desc protoreflect.MessageDescriptor) string {
	quoted, _ := directive(desc, EndpointDirective)
	name, _ := strconv.Unquote(quoted)
	return name
}

func directive(desc protoreflect.Descriptor, name string) (argument string, ok bool) {
	for line := range strings.Lines(desc.ParentFile().SourceLocations().ByDescriptor(desc).LeadingComments) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), name); ok {
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

// Merge joins schemas into one, so that one build can serve them all. It takes over their types and
// renames them. Only the first one's Source is kept.
func Merge(schemas ...*Schema) *Schema {
	merged := &Schema{Source: schemas[0].Source, byName: map[protoreflect.FullName]*Message{}}
	var nullValue *Enum
	for _, s := range schemas {
		for _, m := range s.Messages {
			if known := merged.byName[m.Desc.FullName()]; known == nil {
				merged.byName[m.Desc.FullName()] = m
			} else if m.WellKnown {
				continue
			}
			merged.Messages = append(merged.Messages, m)
		}
		for _, e := range s.Enums {
			if e.WellKnown && nullValue != nil {
				continue
			} else if e.WellKnown {
				nullValue = e
			}
			merged.Enums = append(merged.Enums, e)
		}
	}
	for _, m := range merged.Messages {
		for _, f := range m.Fields {
			if f.Message != nil && f.Message.WellKnown {
				f.Message = merged.byName[f.Message.Desc.FullName()]
			}
			if f.Enum != nil && f.Enum.WellKnown {
				f.Enum = nullValue
			}
		}
	}
	merged.assignNames()
	return merged
}
