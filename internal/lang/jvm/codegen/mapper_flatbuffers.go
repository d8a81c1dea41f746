package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// flatTarget maps to the classes that FlatBuffers packs from, which stand for flatc's object API.
type flatTarget struct{}

func (flatTarget) class(m *schema.Message) string { return m.Ident.Pascal + "T" }

func (t flatTarget) builder(m *schema.Message) (class, create, finish string) {
	return t.class(m), "new " + t.class(m) + "()", "built"
}

func (t flatTarget) time(m *schema.Message, seconds, nanos string) string {
	return fmt.Sprintf("new %s(%s, %s)", t.class(m), seconds, nanos)
}

func (flatTarget) timeParts() (seconds, nanos string) { return "built.seconds()", "built.nanos()" }

func (flatTarget) element(f *schema.Field) *schema.Field {
	if inner := f.Unboxed(); inner != nil {
		return inner
	}
	return f
}

func (t flatTarget) set(_ *schema.Message, f *schema.Field, value string) string {
	// An empty value is left out of the buffer, unless that would mean that it is unset.
	if !f.Optional && isFlatText(f) {
		value = "whichwire.flatbuffers.Fields.unlessEmpty(" + value + ")"
	}
	return fmt.Sprintf("built.%s = %s;", f.Ident.Camel, t.in(t.element(f), value))
}

func (t flatTarget) fill(_ *schema.Message, f *schema.Field, from, key, value string) string {
	class, array := columnOf(f).java, "built."+f.Ident.Camel
	items, store := from, array+"[next++] = "+t.in(f, value)+";"
	if isFlatTable(f) {
		store = fmt.Sprintf("var entry = new %s();\nentry.value = %s;\n%s[next++] = entry;", class, t.in(f, value), array)
	}
	if f.IsMap() {
		items, store = from+".entrySet()", store+"\nentry.key = "+key+";"
	}
	return fmt.Sprintf("if (!%s.isEmpty()) {\n%s = new %s[%[1]s.size()];\nint next = 0;\nfor (var item : %[4]s) {\n%s\n}\n}",
		from, array, class, items, store)
}

func (flatTarget) has(_ *schema.Message, f *schema.Field) string {
	if f.Singular() && !f.Optional {
		return ""
	}
	return "built." + f.Ident.Camel + " != null"
}

func (t flatTarget) get(_ *schema.Message, f *schema.Field) string {
	return t.out(t.element(f), "built."+f.Ident.Camel)
}

func (t flatTarget) each(_ *schema.Message, f *schema.Field) (items, size, key, value string) {
	items, value = "built."+f.Ident.Camel, "item"
	if isFlatTable(f) {
		value = "item.value"
	}
	return items, items + ".length", "item.key", t.out(f, value)
}

// isFlatTable reports whether each of a vector's values lies in a table of its own.
func isFlatTable(f *schema.Field) bool { return f.IsMap() || f.Kind == protoreflect.BytesKind }

func isFlatText(f *schema.Field) bool {
	return f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind
}

func (flatTarget) in(f *schema.Field, value string) string {
	if f.Enum != nil {
		return "(" + elementOf(f).java + ") (int) " + value
	}
	return value
}

func (flatTarget) out(f *schema.Field, value string) string {
	switch {
	case f.Enum != nil:
		return "(int) " + value
	case isFlatText(f):
		return "whichwire.flatbuffers.Fields.orEmpty(" + value + ")"
	default:
		return value
	}
}
