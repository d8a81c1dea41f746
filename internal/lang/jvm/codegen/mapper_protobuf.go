package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/lang/generating/protoc"
	"whichwire/internal/schema"
)

// protobufTarget maps to protoc's messages, through their builders.
type protobufTarget struct{ survey *jsonmodel.Survey }

func (protobufTarget) class(m *schema.Message) string { return protobufClass(protobufPackage, m) }

func (t protobufTarget) builder(m *schema.Message) (class, create, finish string) {
	return t.class(m) + ".Builder", t.class(m) + ".newBuilder()", "built.build()"
}

func (t protobufTarget) time(m *schema.Message, seconds, nanos string) string {
	return fmt.Sprintf("%s.newBuilder().setSeconds(%s).setNanos(%s).build()", t.class(m), seconds, nanos)
}

func (protobufTarget) timeParts() (seconds, nanos string) {
	return "built.getSeconds()", "built.getNanos()"
}

func (protobufTarget) element(f *schema.Field) *schema.Field { return f }

func (t protobufTarget) set(m *schema.Message, f *schema.Field, value string) string {
	return fmt.Sprintf("built.set%s(%s);", t.accessor(m, f), t.in(f, value))
}

func (t protobufTarget) fill(m *schema.Message, f *schema.Field, from, key, value string) string {
	if f.List {
		return fmt.Sprintf("for (var item : %s) {\nbuilt.add%s(%s);\n}", from, t.accessor(m, f), t.in(f, value))
	}
	return fmt.Sprintf("for (var item : %s.entrySet()) {\nbuilt.put%s(%s, %s);\n}",
		from, t.accessor(m, f), t.in(&schema.Field{Kind: f.MapKey}, key), t.in(f, value))
}

func (protobufTarget) has(m *schema.Message, f *schema.Field) string {
	if !f.Optional {
		return ""
	}
	return "built.has" + protoc.FieldName(m, f) + "()"
}

func (t protobufTarget) get(m *schema.Message, f *schema.Field) string {
	return t.out(f, "built.get"+t.accessor(m, f)+"()")
}

func (t protobufTarget) each(m *schema.Message, f *schema.Field) (items, size, key, value string) {
	getter, size := "built.get"+t.accessor(m, f), "built.get"+protoc.FieldName(m, f)+"Count()"
	if f.List {
		return getter + "List()", size, "", t.out(f, "item")
	}
	return getter + "Map().entrySet()", size, t.out(&schema.Field{Kind: f.MapKey}, "item.getKey()"), t.out(f, "item.getValue()")
}

// accessor goes by number where an enum has no constant for some of the data.
func (t protobufTarget) accessor(m *schema.Message, f *schema.Field) string {
	if t.survey.UnnamedEnum[f] {
		return protoc.FieldName(m, f) + "Value"
	}
	return protoc.FieldName(m, f)
}

func (t protobufTarget) in(f *schema.Field, value string) string {
	switch {
	case t.survey.UnnamedEnum[f]:
		return value
	case jsonmodel.IsNull(f):
		return "com.google.protobuf.NullValue.NULL_VALUE"
	case f.Enum != nil:
		return fmt.Sprintf("%s.%s.Enum.forNumber(%s)", protobufPackage, f.Enum.Ident.Pascal, value)
	case f.Kind == protoreflect.BytesKind:
		return "com.google.protobuf.ByteString.copyFrom(" + value + ")"
	case schema.Scalar(f.Kind) == protoreflect.Uint32Kind:
		return "(int) (long) " + value
	default:
		return value
	}
}

func (t protobufTarget) out(f *schema.Field, value string) string {
	switch {
	case f.Enum != nil && !t.survey.UnnamedEnum[f]:
		return value + ".getNumber()"
	case f.Kind == protoreflect.BytesKind:
		return value + ".toByteArray()"
	case schema.Scalar(f.Kind) == protoreflect.Uint32Kind:
		return "Integer.toUnsignedLong(" + value + ")"
	default:
		return value
	}
}
