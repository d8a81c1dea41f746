package plain

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// to reads the library's value v of m into a plain object. A field that is unset becomes null,
// unless null would mean a value.
func (l Library) to(m *schema.Message) string {
	switch {
	case m.Shape == schema.Record:
		var members []Pair
		for _, f := range m.Fields {
			member := Pair{l.Quote(f.Key), l.toField(m, f)}
			if f.Optional && f.Unset == schema.Omitted && spellsNull(l.inner(f)) {
				isUnset := fmt.Sprintf(l.IsNull, l.Read(m, f))
				member = Pair{Value: apply(l.Spread, fmt.Sprintf(l.Choose, isUnset, "{}", l.Object([]Pair{member})))}
			}
			members = append(members, member)
		}
		return l.Object(members)
	case m.Shape == schema.Wrapper:
		return l.toField(m, m.Fields[0])
	case m.Shape == schema.Mixed:
		expression := l.Null
		for _, f := range slices.Backward(m.Fields) {
			value := l.Read(m, f)
			expression = fmt.Sprintf(l.Choose, fmt.Sprintf(l.IsNull, value), expression, l.toElement(m, f, value))
		}
		return expression
	case m.Shape == schema.Timestamp:
		return "spell.instant(" + l.secondsAndNanos(m) + ")"
	case m.Shape == schema.Duration:
		return "spell.span(" + l.secondsAndNanos(m) + ")"
	case isMask(m):
		return "spell.mask(" + l.Read(m, m.Fields[0]) + ")"
	default:
		return l.Null
	}
}

func (l Library) secondsAndNanos(m *schema.Message) string {
	return apply(l.FromLong, l.Read(m, m.Fields[0])) + ", " + l.Read(m, m.Fields[1])
}

func (l Library) toField(m *schema.Message, f *schema.Field) string {
	value := l.Read(m, f)
	switch {
	case f.List && f.Kind == protoreflect.BytesKind && l.BoxedBytes != "":
		return fmt.Sprintf(l.EachItem, value, l.toElement(m, f, "e.value"))
	case f.List:
		return fmt.Sprintf(l.EachItem, value, l.toElement(m, f, "e"))
	case f.IsMap() && l.Entry != "":
		return fmt.Sprintf(l.ToObject, value, "spell.key(e.key)", l.toElement(m, f, "e.value"))
	case f.IsMap():
		key := "k"
		if l.MapKey != nil {
			key = l.MapKey(f)
		}
		return fmt.Sprintf(l.EachValue, value, key, l.toElement(m, f, "e"))
	case f.Optional:
		return l.unlessNull(value, l.toElement(m, f, value))
	default:
		return l.toElement(m, f, value)
	}
}

func (l Library) toElement(m *schema.Message, f *schema.Field, value string) string {
	if l.Gives != nil && l.Gives(m, f) {
		return value
	}
	switch f = l.inner(f); {
	case f.Message != nil:
		return "to_" + f.Message.Ident.Snake + "(" + value + ")"
	case f.Enum != nil && f.Enum.WellKnown:
		return l.Null
	case f.Enum != nil && !f.EnumNumbers:
		return fmt.Sprintf(l.Lookup, "names_"+f.Enum.Ident.Snake, value)
	case f.Kind == protoreflect.BytesKind:
		return "spell.binary(" + value + ")"
	case f.Kind == protoreflect.StringKind && l.Entry != "" && !f.Optional:
		return fmt.Sprintf(l.OrElse, value, `""`) // a table leaves an empty string out
	case f.Quoted:
		return apply(l.Text, value)
	case isLong(f):
		return apply(l.FromLong, value)
	default:
		return value
	}
}
