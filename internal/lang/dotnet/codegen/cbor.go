package codegen

import (
	"fmt"
	"strings"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/schema"
)

const (
	cborWriter = "sys::Formats.Cbor.CborWriter writer"
	cborReader = "sys::Formats.Cbor.CborReader reader"
	invariant  = "sys::Globalization.CultureInfo.InvariantCulture"
	// longestStackKey bounds the room for a key that each level of nesting takes on the stack.
	longestStackKey = 64
)

// cbor writes what a team would write by hand on System.Formats.Cbor: a writer and a reader for each type.
func (g *generator) cbor() {
	g.block("\ninternal static class CborModels\n{\npublic static Codec Open(Message message) => message.Name switch\n{")
	for _, m := range g.workload.Messages() {
		f := &schema.Field{Message: m}
		g.block("%s => CborLibrary.Bind<%s>(message, (writer, value) => %s, reader => %s),",
			literal(m.Ident.Pascal), g.messageType(m).name, g.cborWrite(f, "value"), g.cborRead(f))
	}
	g.block("_ => throw new sys::ArgumentException(\"no message is named \" + message.Name),\n};")
	for _, m := range g.workload.Schema.Messages {
		switch {
		case m.Shape == schema.Record:
			g.cborRecordWriter(m)
			g.cborRecordReader(m)
		case m.Shape == schema.Wrapper && !jsonmodel.IsTree(m):
			g.cborWrapper(m)
		}
	}
	for _, e := range g.workload.Schema.Enums {
		if !e.WellKnown {
			g.cborEnum(e)
		}
	}
	g.block("}")
}

func (g *generator) cborRecordWriter(m *schema.Message) {
	always, counts := 0, ""
	for _, f := range m.Fields {
		if omitsNull(f) {
			counts += fmt.Sprintf(" + (value.%s is null ? 0 : 1)", f.Ident.Pascal)
		} else {
			always++
		}
	}
	g.block("\nprivate static void Write_%s(%s, %s value)\n{", m.Ident.Pascal, cborWriter, g.messageType(m).name)
	g.block("writer.WriteStartMap(%d%s);", always, counts)
	for _, f := range m.Fields {
		key, member := "writer.WriteTextString("+literal(f.Key)+");\n", "value."+f.Ident.Pascal
		if local := f.Ident.Camel + "_"; omitsNull(f) {
			g.block("if (%s is { } %s)\n{\n%s%s\n}", member, local, key, g.cborWriteContent(f, local))
		} else {
			g.block("%s%s", key, g.cborWriteField(f, member))
		}
	}
	g.block("writer.WriteEndMap();\n}")
}

func (g *generator) cborRecordReader(m *schema.Message) {
	longest := 0
	for _, f := range m.Fields {
		longest = max(longest, len(f.Key))
	}
	g.block("\nprivate static %s Read_%s(%s)\n{\nvar value = new %[1]s();", g.messageType(m).name, m.Ident.Pascal, cborReader)
	g.block("sys::Span<char> key = stackalloc char[%d];", min(longest, longestStackKey))
	g.block("reader.EnterMap();\nwhile (reader.HasMore())\n{\nswitch (reader.ReadKey(key))\n{")
	for _, f := range m.Fields {
		g.block("case %s:\n{\n%s\nbreak;\n}", literal(f.Key), g.cborReadField(f, "value."+f.Ident.Pascal))
	}
	g.block("default:\n{\nreader.SkipValue();\nbreak;\n}\n}\n}\nreturn value;\n}")
}

func (g *generator) cborWrapper(m *schema.Message) {
	name, f := g.messageType(m).name, m.Fields[0]
	g.block("\nprivate static void Write_%s(%s, %s value)\n{\n%s\n}", m.Ident.Pascal, cborWriter, name, g.cborWriteField(f, "value"))
	g.block("\nprivate static %s Read_%s(%s)\n{\n%[1]s value = default!;\n%[4]s\nreturn value;\n}",
		name, m.Ident.Pascal, cborReader, g.cborReadField(f, "value"))
}

// cborEnum spells a number that has no name as that number.
func (g *generator) cborEnum(e *schema.Enum) {
	name := "model::" + e.Ident.Pascal
	g.block("\nprivate static void Write_%s(%s, %s value)\n{\nvar name = value switch\n{", e.Ident.Pascal, cborWriter, name)
	for _, value := range e.Values {
		g.block("%s.%s => %s,", name, value.Ident.Pascal, literal(value.Name))
	}
	g.block("_ => null,\n};\nif (name is null)\n{\nwriter.WriteInt32((int)value);\nreturn;\n}\nwriter.WriteTextString(name);\n}")
	g.block("\nprivate static %s Read_%s(%s) => !reader.AtText() ? (%[1]s)reader.ReadInt32() : reader.ReadTextString() switch\n{",
		name, e.Ident.Pascal, cborReader)
	for _, value := range e.Values {
		g.block("%s => %s.%s,", literal(value.Name), name, value.Ident.Pascal)
	}
	g.block("_ => throw new sys::Formats.Cbor.CborContentException(\"an enum has no such name\"),\n};")
}

// cborWriteField returns the statements that write a field's content, which may be null.
func (g *generator) cborWriteField(f *schema.Field, content string) string {
	if !strings.HasSuffix(g.fieldType(f).name, "?") {
		return g.cborWriteContent(f, content)
	}
	local := f.Ident.Camel + "_"
	return fmt.Sprintf("if (%s is { } %s)\n{\n%s\n}\nelse\n{\nwriter.WriteNull();\n}", content, local, g.cborWriteContent(f, local))
}

func (g *generator) cborWriteContent(f *schema.Field, content string) string {
	switch {
	case f.List:
		return fmt.Sprintf("writer.WriteStartArray(%s.Count);\nforeach (var item in %[1]s)\n{\n%s;\n}\nwriter.WriteEndArray();",
			content, g.cborWrite(f, "item"))
	case f.IsMap():
		key := "key"
		if hasNumericKeys(f) {
			key += ".ToString(" + invariant + ")"
		}
		return fmt.Sprintf("writer.WriteStartMap(%s.Count);\nforeach (var (key, item) in %[1]s)\n{\nwriter.WriteTextString(%s);\n%s;\n}\nwriter.WriteEndMap();",
			content, key, g.cborWrite(f, "item"))
	default:
		return g.cborWrite(f, content) + ";"
	}
}

// cborReadField returns the statements that read a field into target. Only a tree keeps a null.
func (g *generator) cborReadField(f *schema.Field, target string) string {
	read := target + " = " + g.cborRead(f) + ";"
	switch {
	case f.List:
		read = fmt.Sprintf("%s = new(reader.EnterArray());\nwhile (reader.HasMore())\n{\n%[1]s.Add(%s);\n}", target, g.cborRead(f))
	case f.IsMap():
		key := "reader.ReadTextString()"
		if hasNumericKeys(f) {
			key = fmt.Sprintf("%s.Parse(%s, %s)", scalarTypes[schema.Scalar(f.MapKey)].name, key, invariant)
		}
		read = fmt.Sprintf("%s = new();\nreader.EnterMap();\nwhile (reader.HasMore())\n{\n%[1]s[%s] = %s;\n}", target, key, g.cborRead(f))
	case g.valueType(f) == untyped:
		return read
	}
	if !jsonmodel.MayBeMissing(f) {
		return read
	}
	return "if (!reader.SkipNull())\n{\n" + read + "\n}"
}

func hasNumericKeys(f *schema.Field) bool {
	return schema.IsSigned(f.MapKey) || schema.IsUnsigned(f.MapKey)
}

// cborCalls holds, for each C# type that isn't generated, the call that writes the value %s and the one that reads one.
var cborCalls = map[string]struct{ write, read string }{
	"bool":                     {"writer.WriteBoolean(%s)", "reader.ReadBoolean()"},
	"int":                      {"writer.WriteInt32(%s)", "reader.ReadInt32()"},
	"uint":                     {"writer.WriteUInt32(%s)", "reader.ReadUInt32()"},
	"long":                     {"writer.WriteInt64(%s)", "reader.ReadAsInt64()"},
	"ulong":                    {"writer.WriteUInt64(%s)", "reader.ReadAsUInt64()"},
	"float":                    {"writer.WriteSingle(%s)", "(float)reader.ReadAsDouble()"},
	"double":                   {"writer.WriteDouble(%s)", "reader.ReadAsDouble()"},
	"string":                   {"writer.WriteTextString(%s)", "reader.ReadTextString()"},
	"byte[]":                   {"writer.WriteByteString(%s)", "reader.ReadByteString()"},
	"sys::DateTime":            {"writer.WriteTime(%s)", "reader.ReadTime()"},
	"spelling::Seconds":        {"writer.WriteTextString(%s.ToString())", "spelling::Seconds.Parse(reader.ReadTextString())"},
	"spelling::Quoted":         {"writer.WriteInt64(%s.Value)", "new spelling::Quoted(reader.ReadAsInt64())"},
	"spelling::QuotedUnsigned": {"writer.WriteUInt64(%s.Value)", "new spelling::QuotedUnsigned(reader.ReadAsUInt64())"},
	untyped.name:               {"CborTrees.Write(writer, %s?.Value)", "new spelling::Untyped(CborTrees.Read(reader))"},
}

// cborMethods names the generated pair of methods for one of the field's values, or is empty.
func cborMethods(f *schema.Field) string {
	switch m := f.Message; {
	case m != nil && (m.Shape == schema.Record || m.Shape == schema.Wrapper) && !jsonmodel.IsTree(m):
		return m.Ident.Pascal
	case f.Enum != nil && !f.EnumNumbers && !jsonmodel.IsNull(f):
		return f.Enum.Ident.Pascal
	default:
		return ""
	}
}

func (g *generator) cborWrite(f *schema.Field, value string) string {
	if name := cborMethods(f); name != "" {
		return fmt.Sprintf("Write_%s(writer, %s)", name, value)
	}
	return fmt.Sprintf(cborCalls[g.valueType(f).name].write, value)
}

func (g *generator) cborRead(f *schema.Field) string {
	if name := cborMethods(f); name != "" {
		return "Read_" + name + "(reader)"
	}
	return cborCalls[g.valueType(f).name].read
}
