package codegen

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/schema"
)

type csType struct {
	name      string
	reference bool
}

func (t csType) nullable() csType {
	return csType{strings.TrimSuffix(t.name, "?") + "?", t.reference}
}

var scalarTypes = map[protoreflect.Kind]csType{
	protoreflect.BoolKind:   {name: "bool"},
	protoreflect.Int32Kind:  {name: "int"},
	protoreflect.Int64Kind:  {name: "long"},
	protoreflect.Uint32Kind: {name: "uint"},
	protoreflect.Uint64Kind: {name: "ulong"},
	protoreflect.FloatKind:  {name: "float"},
	protoreflect.DoubleKind: {name: "double"},
	protoreflect.StringKind: {"string", true},
	protoreflect.BytesKind:  {"byte[]", true},
}

var untyped = csType{"spelling::Untyped", true}

func (g *generator) models() {
	for _, m := range g.classes() {
		g.class(m)
	}
	for _, e := range g.workload.Schema.Enums {
		if !e.WellKnown {
			g.enum(e)
		}
	}
}

func (g *generator) class(m *schema.Message) {
	g.line("")
	g.line("public sealed class %s", m.Ident.Pascal)
	g.line("{")
	for i, f := range m.Fields {
		if i > 0 {
			g.line("")
		}
		key := literal(f.Key)
		const omitNull = "    [stj::JsonPropertyName(%s), stj::JsonIgnore(Condition = stj::JsonIgnoreCondition.WhenWritingNull)]"
		switch {
		case f.NullSetsIt():
			// NullValueHandling.Ignore would skip the member as it is read, too.
			g.line("    public bool ShouldSerialize%s() => %[1]s is not null;", f.Ident.Pascal)
			g.line(omitNull, key)
			g.line("    [newtonsoft::JsonProperty(%s)]", key)
		case omitsNull(f):
			g.line(omitNull, key)
			g.line("    [newtonsoft::JsonProperty(%s, NullValueHandling = newtonsoft::NullValueHandling.Ignore)]", key)
		default:
			g.line("    [stj::JsonPropertyName(%s), newtonsoft::JsonProperty(%[1]s)]", key)
		}
		t, initial := g.fieldType(f), ""
		if t.reference && !strings.HasSuffix(t.name, "?") {
			initial = " = null!;"
		}
		g.line("    public %s %s { get; set; }%s", t.name, f.Ident.Pascal, initial)
	}
	g.line("}")
}

func omitsNull(f *schema.Field) bool { return jsonmodel.MayBeMissing(f) && f.Unset != schema.Null }

func (g *generator) enum(e *schema.Enum) {
	g.line("")
	g.line("[stj::JsonConverter(typeof(stj::JsonStringEnumConverter<%s>))]", e.Ident.Pascal)
	g.line("[newtonsoft::JsonConverter(typeof(newtonsoft::Converters.StringEnumConverter))]")
	g.line("public enum %s", e.Ident.Pascal)
	g.line("{")
	for _, value := range e.Values {
		g.line("    [stj::JsonStringEnumMemberName(%s), contract::EnumMember(Value = %[1]s)]", literal(value.Name))
		g.line("    %s = %d,", value.Ident.Pascal, value.Number)
	}
	g.line("}")
}

func (g *generator) fieldType(f *schema.Field) csType {
	t := g.valueType(f)
	switch {
	case f.List:
		t = csType{"List<" + t.name + ">", true}
	case f.MapKey == protoreflect.BoolKind:
		// Both libraries would spell the keys True and False.
		t = csType{"Dictionary<string, " + t.name + ">", true}
	case f.IsMap():
		t = csType{"Dictionary<" + scalarTypes[schema.Scalar(f.MapKey)].name + ", " + t.name + ">", true}
	}
	if jsonmodel.MayBeMissing(f) {
		return t.nullable()
	}
	return t
}

func (g *generator) valueType(f *schema.Field) csType {
	switch {
	case f.Message != nil:
		return g.messageType(f.Message)
	case jsonmodel.IsNull(f):
		return g.tree()
	case f.Enum != nil && f.EnumNumbers:
		return csType{name: "int"}
	case f.Enum != nil:
		return csType{name: "model::" + f.Enum.Ident.Pascal}
	case f.Quoted && schema.IsSigned(f.Kind):
		return csType{name: "spelling::Quoted"}
	case f.Quoted && schema.IsUnsigned(f.Kind):
		return csType{name: "spelling::QuotedUnsigned"}
	default:
		return scalarTypes[schema.Scalar(f.Kind)]
	}
}

func (g *generator) messageType(m *schema.Message) csType {
	switch {
	case jsonmodel.IsTree(m):
		return g.tree()
	case m.Shape == schema.Wrapper:
		return g.fieldType(m.Fields[0])
	case m.Shape == schema.Timestamp:
		return csType{name: "sys::DateTime"}
	case m.Shape == schema.Duration:
		return csType{name: "spelling::Seconds"}
	default:
		return csType{"model::" + m.Ident.Pascal, true}
	}
}

func (g *generator) tree() csType {
	g.untyped = true
	return untyped
}
