package codegen

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/lang/generating/protoc"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

const (
	protobufNamespace  = "Whichwire.Messages"
	wellKnownNamespace = "Google.Protobuf.WellKnownTypes"
)

// Protobuf returns protoc's input, and the code that maps the plain classes to its output and back.
func Protobuf(w *workload.Workload) (runner.Files, error) {
	if schema.Features(w.Schema, w.Root, nil)["groups"] > 0 {
		return nil, &runner.Unavailable{Reason: "groups need editions, which Google.Protobuf 3.21 lacks", Remedy: "make each group a message"}
	}
	descriptors, _, err := protoc.Input(w.Schema, &descriptorpb.FileOptions{CsharpNamespace: proto.String(protobufNamespace)})
	g := newGenerator(w)
	return runner.Files{"Generated/" + protoc.DescriptorFile: descriptors, "Generated/Protobuf.cs": g.file("Whichwire", g.protobuf)}, err
}

// protobuf writes what a team would write by hand: for each message, a method that copies a plain object
// into protoc's class field by field, and one that copies it back.
func (g *generator) protobuf() {
	g.block("\ninternal static class ProtobufModels\n{\npublic static Codec Open(Message message) => message.Name switch\n{")
	for _, m := range g.workload.Messages() {
		g.block("%s => Protobuf.ProtobufLibrary.Bind<%s, %s>(%[3]s.Parser, built => %s, Build_%[5]s, Read_%[5]s),",
			literal(m.Ident.Pascal), g.messageType(m).name, protobufClass(m), protobufPeek(m, g.workload.Peeks[m]), m.Ident.Pascal)
	}
	g.block("_ => throw new sys::ArgumentException(\"no message is named \" + message.Name),\n};")
	for _, m := range g.workload.Schema.Messages {
		build, read := g.protobufMethods(m)
		g.block("\nprivate static %s Build_%s(%s plain)\n{\n%s\n}", protobufClass(m), m.Ident.Pascal, g.messageType(m).name, build)
		g.block("\nprivate static %s Read_%s(%s built)\n{\n%s\n}", g.messageType(m).name, m.Ident.Pascal, protobufClass(m), read)
	}
	g.block("}")
}

func (g *generator) protobufMethods(m *schema.Message) (build, read string) {
	class := protobufClass(m)
	switch m.Shape {
	case schema.Timestamp:
		return "return " + class + ".FromDateTime(plain);", "return built.ToDateTime();"
	case schema.Duration:
		return "return " + class + ".FromTimeSpan(plain.Value);", "return new(built.ToTimeSpan());"
	case schema.Opaque:
		return "return ((" + class + ")plain.Value!).Clone();", "return new(built);"
	}
	build, read = "var built = new "+class+"();\n", "var plain = new "+g.messageType(m).name+"();\n"
	member, result := "", "plain"
	switch {
	case jsonmodel.IsTree(m):
		read, member, result = "object? plain = null;\n", "plain", "new(plain)"
	case m.Shape == schema.Wrapper:
		read, member = g.messageType(m).name+" plain = default!;\n", "plain"
	}
	for _, f := range m.Fields {
		if m.Shape == schema.Record {
			member = "plain." + f.Ident.Pascal
		}
		build += g.copyIn(m, f, member) + "\n"
		read += g.copyOut(m, f, member) + "\n"
	}
	return build + "return built;", read + "return " + result + ";"
}

// copyIn returns the statements that copy a plain member into the variable built.
func (g *generator) copyIn(m *schema.Message, f *schema.Field, member string) string {
	condition, local, plainType := "", f.Ident.Camel+"_", g.fieldType(f).name
	switch {
	case m.Shape == schema.Mixed && jsonmodel.IsNull(f):
		condition = "plain.Value is null"
	case jsonmodel.IsTree(m):
		condition, member = "plain.Value is "+strings.TrimSuffix(plainType, "?")+" "+local, local
	case jsonmodel.MayBeMissing(f):
		condition, member = member+" is { } "+local, local
	}
	target := "built." + property(m, f)
	convert, _ := g.conversion(f)
	switch {
	case f.List:
		return when(condition, fmt.Sprintf("%s.Capacity = %s.Count;\nforeach (var item in %[2]s)\n{\n%[1]s.Add(%[3]s);\n}", target, member, convert("item")))
	case f.IsMap():
		key := "key"
		if f.MapKey == protoreflect.BoolKind {
			key = "bool.Parse(key)"
		}
		return when(condition, fmt.Sprintf("foreach (var (key, item) in %s)\n{\n%s[%s] = %s;\n}", member, target, key, convert("item")))
	default:
		return when(condition, target+" = "+convert(member)+";")
	}
}

// copyOut returns the statements that copy a field of the variable built into a plain member.
func (g *generator) copyOut(m *schema.Message, f *schema.Field, member string) string {
	source := "built." + property(m, f)
	_, convert := g.conversion(f)
	if f.Singular() {
		if m.Shape == schema.Mixed && jsonmodel.IsNull(f) {
			return ""
		}
		return when(presence(m, f), member+" = "+convert(source)+";")
	}
	local := f.Ident.Camel + "_"
	loop := fmt.Sprintf("foreach (var item in %s)\n{\n%s.Add(%s);\n}", source, local, convert("item"))
	if f.IsMap() {
		key := "key"
		if f.MapKey == protoreflect.BoolKind {
			key = `key ? "true" : "false"`
		}
		loop = fmt.Sprintf("foreach (var (key, item) in %s)\n{\n%s[%s] = %s;\n}", source, local, key, convert("item"))
	}
	plainType := strings.TrimSuffix(g.fieldType(f).name, "?")
	return fmt.Sprintf("var %s = new %s(%s.Count);\n%s\n%s = %[1]s;", local, plainType, source, loop, member)
}

func when(condition, statements string) string {
	if condition == "" {
		return statements
	}
	return "if (" + condition + ")\n{\n" + statements + "\n}"
}

// presence is the condition that a field is set, or empty where it can always be read.
func presence(m *schema.Message, f *schema.Field) string {
	switch {
	case f.Message != nil:
		return "built." + property(m, f) + " is not null"
	case f.Oneof != nil:
		return fmt.Sprintf("built.%sCase == %s.%[1]sOneofCase.%[3]s", f.Oneof.Ident.Pascal, protobufClass(m), property(m, f))
	case f.Optional:
		return "built.Has" + property(m, f)
	default:
		return ""
	}
}

// conversion returns the functions that turn one of a field's plain values into what protoc's class takes, and back.
func (g *generator) conversion(f *schema.Field) (build, read func(value string) string) {
	into := func(template string) func(string) string {
		return func(value string) string { return strings.ReplaceAll(template, "$", value) }
	}
	switch plain := g.valueType(f).name; {
	case isNullable(f):
		inner := f.Message.Fields[0]
		if scalarTypes[inner.Kind].reference {
			return g.conversion(inner)
		}
		wrap, unwrap := g.conversion(inner)
		return wrap, func(value string) string { return unwrap(value + "!.Value") }
	case f.Message != nil:
		return into("Build_" + f.Message.Ident.Pascal + "($)"), into("Read_" + f.Message.Ident.Pascal + "($)")
	case jsonmodel.IsNull(f):
		return into(wellKnownNamespace + ".NullValue.NullValue"), into("new spelling::Untyped(null)")
	case f.Enum != nil:
		return into("(" + protobufNamespace + "." + f.Enum.Ident.Pascal + ".Types.Enum)$"), into("(" + plain + ")$")
	case f.Kind == protoreflect.BytesKind:
		return into("Google.Protobuf.ByteString.CopyFrom($)"), into("$.ToByteArray()")
	case f.Quoted:
		return into("(" + scalarTypes[schema.Scalar(f.Kind)].name + ")$.Value"), into("new " + plain + "($)")
	default:
		return into("$"), into("$")
	}
}

// isNullable reports whether the field holds a well-known wrapper, for which protoc writes a type such as int?.
func isNullable(f *schema.Field) bool {
	return f.Message != nil && f.Message.Desc.ParentFile().Path() == "google/protobuf/wrappers.proto"
}

func protobufClass(m *schema.Message) string {
	if m.WellKnown {
		return wellKnownNamespace + "." + string(m.Desc.Name())
	}
	return protobufNamespace + "." + m.Ident.Pascal
}

// property is a field's name in protoc's class, which keeps the name Types for its nested types.
func property(m *schema.Message, f *schema.Field) string {
	return schema.Reserved{"Types"}.Escape(protoc.FieldName(m, f))
}

func protobufPeek(m *schema.Message, path schema.Path) string {
	if len(path) == 0 {
		return "null"
	}
	value := "built"
	for _, f := range path {
		value += "?." + property(m, f)
		if f.List {
			value += ".FirstOrDefault()"
		}
		if isNullable(f) {
			break
		}
		m = f.Message
	}
	return value
}
