package codegen

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

func exported(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func (w *treeWriter) needs(message *schema.Message) {
	if !slices.Contains(w.nested, message) {
		w.nested = append(w.nested, message)
	}
}

// format writes the function that turns a plain value into a generic tree.
func (w *treeWriter) format(message *schema.Message) {
	w.P("func format%s(d tree.Dialect, v *%s) (x any) {", message.Ident.Pascal, w.Type(message))
	switch {
	case message.Shape == schema.Timestamp:
		w.P("return v.Format(time.RFC3339Nano)")
	case message.Shape == schema.Duration:
		w.P("return opaque.FormatDuration(v.Seconds, v.Nanos)")
	case message.IsAny():
		w.P("return Types.FormatAny(d, v.TypeUrl, v.Value)")
	case message.Shape == schema.Opaque:
		w.P("return opaque.FormatFieldMask(v.Paths)")
	case message.Shape == schema.Record:
		w.P("members := make(map[string]any, %d)", len(message.Fields))
		for _, f := range message.Fields {
			if f.Unset == schema.Null {
				w.P("members[%q] = nil", f.Key)
			}
			w.formatField(message, f, w.Select(message, f, "*v"), func(x string) { w.P("members[%q] = %s", f.Key, x) })
		}
		w.P("return members")
	default:
		for _, f := range message.Fields {
			w.formatField(message, f, w.Select(message, f, "*v"), func(x string) { w.P("x = %s", x) })
		}
		w.P("return x")
	}
	w.P("}\n")
}

// formatField calls store with the field's tree, unless that is null or left out.
func (w *treeWriter) formatField(message *schema.Message, f *schema.Field, v string, store func(x string)) {
	condition := ""
	switch {
	case f.Optional:
		condition, v = "if "+v+" != nil ", "*"+v
	case KeepsEmpty(message, f) && f.Singular():
		store(w.formatElement(f, v))
		return
	case KeepsEmpty(message, f):
	case !f.Singular() || f.Kind == protoreflect.StringKind || f.Kind == protoreflect.BytesKind:
		condition = "if len(" + v + ") > 0 "
	case f.Kind == protoreflect.BoolKind:
		condition = "if " + v + " "
	default:
		condition = "if " + w.EnumNumber(f, v) + " != 0 "
	}
	w.P("%s{", condition)
	switch {
	case f.List:
		w.P("list := make([]any, len(%s))\nfor i := range %[1]s {\nlist[i] = %s\n}", v, w.formatElement(f, Operand(v)+"[i]"))
		store("list")
	case f.IsMap():
		w.P("object := make(map[string]any, len(%s))", v)
		w.P("for key, value := range %s {\nobject[%s] = %s\n}", v, formatKey(f, "key"), w.formatElement(f, "value"))
		store("object")
	default:
		store(w.formatElement(f, v))
	}
	w.P("}")
}

func (w *treeWriter) formatElement(f *schema.Field, v string) string {
	switch {
	case f.Message != nil:
		w.needs(f.Message)
		return fmt.Sprintf("format%s(d, %s)", f.Message.Ident.Pascal, Address(v))
	case f.Enum != nil && f.Enum.WellKnown:
		return "tree.Null(" + v + ")"
	case f.Enum != nil && !f.EnumNumbers:
		return fmt.Sprintf("tree.Enum(string(plain.%s_Of(%s)))", f.Enum.Ident.Pascal, w.EnumNumber(f, v))
	case f.Quoted:
		return "d.Quoted(" + v + ")"
	case f.Kind == protoreflect.BytesKind:
		return "d.Bytes(" + v + ")"
	case schema.IsFloat(f.Kind):
		return "d." + exported(ScalarType(f.Kind)) + "(" + v + ")"
	default:
		return v
	}
}

// parse writes the inverse of format.
func (w *treeWriter) parse(message *schema.Message) {
	w.P("func parse%s(x any) (v %s) {", message.Ident.Pascal, w.Type(message))
	switch {
	case message.Shape == schema.Timestamp:
		w.P("v = tree.Time(x)")
	case message.Shape == schema.Duration:
		w.P("v.Seconds, v.Nanos = opaque.ParseDuration(x)")
	case message.IsAny():
		w.P("v.TypeUrl, v.Value = Types.ParseAny(x)")
	case message.Shape == schema.Opaque:
		w.P("v.Paths = opaque.ParseFieldMask(x)")
	case message.Shape == schema.Mixed:
		w.parseMixed(message)
	case message.Shape == schema.Wrapper:
		f := message.Fields[0]
		w.parseField(message, f, w.Select(message, f, "v"), "x")
	case len(message.Fields) == 0:
		w.P("tree.Object(x)")
	default:
		w.P("members := tree.Object(x)")
		for _, f := range message.Fields {
			if f.NullSetsIt() {
				w.P("if _, set := members[%q]; set {\n%s = new(int32)\n}", f.Key, w.Select(message, f, "v"))
				continue
			}
			w.parseField(message, f, w.Select(message, f, "v"), fmt.Sprintf("members[%q]", f.Key))
		}
	}
	w.P("return v\n}\n")
}

func (w *treeWriter) parseMixed(message *schema.Message) {
	w.P("switch {")
	for _, f := range message.Fields {
		w.P("case %s:\n%s = new(%s)", mixedTest(f), w.Select(message, f, "v"), w.parseElement(f, "x"))
	}
	w.P("case x != nil:\ntree.RejectType(x, \"one of the types that the schema allows\")\n}")
}

func mixedTest(f *schema.Field) string {
	switch {
	case f.Enum != nil:
		return "x == nil"
	case f.Message != nil && writtenAsList(f.Message):
		return "tree.IsList(x)"
	case f.Message != nil:
		return "tree.IsObject(x)"
	default:
		return "tree.Is" + exported(ScalarType(f.Kind)) + "(x)"
	}
}

func writtenAsList(message *schema.Message) bool {
	return message.Shape == schema.Wrapper && message.Fields[0].List
}

func (w *treeWriter) parseField(message *schema.Message, f *schema.Field, to, x string) {
	condition := "len(items) > 0"
	if KeepsEmpty(message, f) {
		condition = "true"
	}
	switch {
	case f.List:
		w.P("if items := tree.List(%s); %s {\n%s = make(%s, len(items))", x, condition, to, w.FieldType(f))
		w.P("for i, item := range items {\n%s[i] = %s\n}\n}", to, w.parseElement(f, "item"))
	case f.IsMap():
		w.P("if items := tree.Object(%s); %s {\n%s = make(%s, len(items))", x, condition, to, w.FieldType(f))
		w.P("for key, item := range items {\n%s[%s] = %s\n}\n}", to, parseKey(f, "key"), w.parseElement(f, "item"))
	case f.Optional:
		w.P("if item := %s; item != nil {\n%s = new(%s)\n}", x, to, w.parseElement(f, "item"))
	default:
		w.P("%s = %s", to, w.parseElement(f, x))
	}
}

func (w *treeWriter) parseElement(f *schema.Field, x string) string {
	switch {
	case f.Message != nil:
		w.needs(f.Message)
		return fmt.Sprintf("parse%s(%s)", f.Message.Ident.Pascal, x)
	case f.Enum != nil:
		return w.enumValue(f, fmt.Sprintf("plain.%s(tree.EnumName(%s)).Number()", f.Enum.Ident.Pascal, x))
	case f.Kind == protoreflect.BytesKind:
		return "tree.Bytes(" + x + ")"
	default:
		return "tree." + exported(ScalarType(f.Kind)) + "(" + x + ")"
	}
}
