package secret

import (
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// Message masks a value that is bound to a schema, by the rules of JSON. Enums stay, so it still fits.
func (m *Masker) Message(message *schema.Message, v schema.Value) schema.Value {
	return m.message(place{}, message, v)
}

func (m *Masker) message(at place, message *schema.Message, v schema.Value) schema.Value {
	if !v.IsSet() || message.Shape == schema.Timestamp || message.Shape == schema.Duration || message.Shape == schema.Opaque {
		return v
	}
	object := members{Masker: m, parent: at}
	var masked []schema.Member
	for f, content := range message.Filled(v) {
		inner := at
		if message.Shape == schema.Record {
			inner = object.next(f.Key)
			object.saw(f.Key, content.Text())
		}
		masked = append(masked, schema.Member{Index: f.Index, Content: m.field(inner, f, content)})
	}
	return schema.MessageOf(masked...)
}

func (m *Masker) field(at place, f *schema.Field, content schema.Value) schema.Value {
	if f.Singular() {
		return m.element(at, f, content)
	}
	items := make([]schema.Value, len(content.Items()))
	inner := at
	for i, item := range content.Items() {
		if isKey := f.IsMap() && i%2 == 0; !isKey {
			items[i] = m.element(inner, f, item)
		} else if items[i] = item; f.MapKey == protoreflect.StringKind {
			items[i], inner = schema.Text(m.Text(item.Text())), m.under(at, item.Text())
		}
	}
	return schema.Items(items)
}

// element gives 0 or the type's limit for a mask that doesn't parse, which hides the number as well.
func (m *Masker) element(at place, f *schema.Field, v schema.Value) schema.Value {
	switch {
	case f.Message != nil:
		return m.message(at, f.Message, v)
	case f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind:
		return schema.Text(m.string(at, v.Text()))
	case at.within && schema.IsSigned(f.Kind):
		n, _ := strconv.ParseInt(m.number(strconv.FormatInt(v.Int(), 10)), 10, 64)
		return schema.Int(n)
	case at.within && schema.IsUnsigned(f.Kind):
		n, _ := strconv.ParseUint(m.number(strconv.FormatUint(v.Uint(), 10)), 10, 64)
		return schema.Uint(n)
	case at.within && schema.IsFloat(f.Kind):
		x, _ := strconv.ParseFloat(m.number(strconv.FormatFloat(v.Float(), 'g', -1, 64)), 32)
		return schema.Float(x)
	default:
		return v
	}
}
