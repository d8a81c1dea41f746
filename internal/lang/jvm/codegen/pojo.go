package codegen

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// largestEnum is safely below the number of constants that overflows an enum's 64 kB initialiser.
const largestEnum = 2000

// dialect is what one data-binding library wants on plain classes.
type dialect struct {
	imports []string
	// name is the annotation that takes a key, and omitNull the one that leaves a null field out.
	name, omitNull string
	// emptyKey goes on a class with the key "", where name can't say that.
	emptyKey string
	tree     string
}

// Jackson returns the classes and bindings for Jackson, in all its formats.
func Jackson(w *workload.Workload) runner.Files {
	return plainClasses(w, dialect{
		imports:  []string{"com.fasterxml.jackson.annotation.JsonInclude", "com.fasterxml.jackson.annotation.JsonProperty"},
		name:     "@JsonProperty",
		omitNull: "@JsonInclude(JsonInclude.Include.NON_NULL)",
		emptyKey: "@com.fasterxml.jackson.databind.annotation.JsonNaming(whichwire.jackson.EmptyKey.class)",
		tree:     "com.fasterxml.jackson.databind.JsonNode",
	})
}

// Gson returns the classes and bindings for Gson.
func Gson(w *workload.Workload) runner.Files {
	return plainClasses(w, dialect{
		imports:  []string{"com.google.gson.annotations.JsonAdapter", "com.google.gson.annotations.SerializedName"},
		name:     "@SerializedName",
		omitNull: "@JsonAdapter(value = whichwire.gson.OmitNull.class, nullSafe = false)",
		tree:     "com.google.gson.JsonElement",
	})
}

type pojoGenerator struct {
	dialect
	survey *jsonmodel.Survey
	// untyped is set once any value has been given the tree type.
	untyped bool
}

var valueImports = []string{"java.math.BigInteger", "java.time.Duration", "java.time.Instant", "java.util.Map"}

func plainClasses(w *workload.Workload, d dialect) runner.Files {
	g := &pojoGenerator{dialect: d, survey: jsonmodel.NewSurvey(w)}
	files := runner.Files{}
	for _, m := range w.Schema.Messages {
		if m.Shape == schema.Record {
			files["model/"+m.Ident.Pascal+".java"] = g.class(m)
		}
	}
	for _, e := range w.Schema.Enums {
		if !e.WellKnown && len(e.Values) <= largestEnum {
			files["model/"+e.Ident.Pascal+".java"] = g.enum(e)
		}
	}
	binding := func(m *schema.Message) string {
		steps := jsonmodel.PeekSteps(m, w.Peeks[m], literal)
		return fmt.Sprintf("new JsonBinding<%s>(new String[] {%s}) {}", g.messageType(m), strings.Join(steps, ", "))
	}
	traits := func() []string {
		if g.untyped {
			return []string{"untyped"}
		}
		return nil
	}
	files[bindingsFile] = newBindings(w, "JsonBinding<?>", binding, traits, append(slices.Clone(valueImports), "whichwire.JsonBinding")...).close()
	return files
}

func (g *pojoGenerator) class(m *schema.Message) []byte {
	s := newSource("model", slices.Concat(g.imports, valueImports, []string{"java.util.List"})...)
	unnamed := func(f *schema.Field) bool { return f.Key == "" && g.emptyKey != "" }
	if slices.ContainsFunc(m.Fields, unnamed) {
		s.line("%s", g.emptyKey)
	}
	s.line("public final class %s {", m.Ident.Pascal)
	for i, f := range m.Fields {
		if i > 0 {
			s.line("")
		}
		name := f.Ident.Camel
		if unnamed(f) {
			name += "$" // Jackson would merge it with a field whose key is its name
		} else {
			s.line("%s(%s)", g.name, literal(f.Key))
		}
		if jsonmodel.MayBeMissing(f) && f.Unset != schema.Null {
			s.line("%s", g.omitNull)
		}
		s.line("public %s %s;", g.fieldType(f), name)
	}
	return s.close()
}

func (g *pojoGenerator) enum(e *schema.Enum) []byte {
	s := newSource("model", g.imports...)
	s.line("public enum %s {", e.Ident.Pascal)
	for _, value := range e.Values {
		s.line("%s(%s) %s,", g.name, literal(value.Name), strings.ToUpper(value.Ident.Snake))
	}
	return s.close()
}

func (g *pojoGenerator) fieldType(f *schema.Field) string {
	value := g.valueType(f)
	switch {
	case f.List:
		return "List<" + boxed(value) + ">"
	case f.IsMap():
		return "Map<String, " + boxed(value) + ">"
	case jsonmodel.MayBeMissing(f):
		return boxed(value)
	default:
		return value
	}
}

// scalarTypes are the types of both the plain classes and flatc's accessors.
var scalarTypes = map[protoreflect.Kind]string{
	protoreflect.BoolKind: "boolean", protoreflect.Int32Kind: "int", protoreflect.Uint32Kind: "long",
	protoreflect.Int64Kind: "long", protoreflect.Uint64Kind: "long", protoreflect.FloatKind: "float",
	protoreflect.DoubleKind: "double", protoreflect.StringKind: "String", protoreflect.BytesKind: "byte[]",
}

func (g *pojoGenerator) valueType(f *schema.Field) string {
	switch {
	case f.Message != nil:
		return g.messageType(f.Message)
	case jsonmodel.IsNull(f):
		return g.treeType()
	case f.Enum != nil && f.EnumNumbers:
		return "int"
	case g.survey.UnnamedEnum[f]:
		return g.treeType()
	case f.Enum != nil && len(f.Enum.Values) > largestEnum:
		return "String"
	case f.Enum != nil:
		return "model." + f.Enum.Ident.Pascal
	case f.Quoted && (schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind)):
		return "whichwire.Quoted"
	case g.survey.BeyondInt64[f]:
		return "BigInteger"
	default:
		return scalarTypes[schema.Scalar(f.Kind)]
	}
}

func (g *pojoGenerator) messageType(m *schema.Message) string {
	switch {
	case jsonmodel.IsTree(m):
		return g.treeType()
	case m.Shape == schema.Wrapper:
		return boxed(g.fieldType(m.Fields[0]))
	case m.Shape == schema.Timestamp:
		return "Instant"
	case m.Shape == schema.Duration:
		return "Duration"
	default:
		return "model." + m.Ident.Pascal
	}
}

func (g *pojoGenerator) treeType() string {
	g.untyped = true
	return g.tree
}
