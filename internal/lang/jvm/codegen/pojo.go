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
	pkg     string
	imports []string
	// name annotates a field or a constant with the key %[1]s, and omitNull leaves a null field out.
	name, omitNull string
	// emptyKey goes on a class with the key "", where name can't say that.
	emptyKey string
	// tree holds a value of no one type, and largeEnum one of an enum that Java can't declare.
	tree, largeEnum string
	// null holds a null that may also be missing, where tree can't, and readNull annotates such a field.
	null, readNull string
}

var (
	jackson = dialect{
		pkg:       schema.Package,
		imports:   []string{"com.fasterxml.jackson.annotation.JsonInclude", "com.fasterxml.jackson.annotation.JsonProperty"},
		name:      "@JsonProperty(%[1]s)",
		omitNull:  "@JsonInclude(JsonInclude.Include.NON_NULL)",
		emptyKey:  "@com.fasterxml.jackson.databind.annotation.JsonNaming(whichwire.jackson.EmptyKey.class)",
		tree:      "com.fasterxml.jackson.databind.JsonNode",
		largeEnum: "String",
	}
	gson = dialect{
		pkg:       schema.Package,
		imports:   []string{"com.google.gson.annotations.JsonAdapter", "com.google.gson.annotations.SerializedName"},
		name:      "@SerializedName(%[1]s)",
		omitNull:  "@JsonAdapter(value = whichwire.gson.OmitNull.class, nullSafe = false)",
		tree:      "com.google.gson.JsonElement",
		largeEnum: "String",
	}
	moshi = dialect{
		pkg:       schema.Package,
		imports:   []string{"com.squareup.moshi.Json"},
		name:      "@Json(name = %[1]s)",
		omitNull:  "@whichwire.moshi.OmitNull",
		tree:      "Object",
		largeEnum: "String",
	}
)

// Jackson returns the classes and bindings for Jackson, in all its formats.
func Jackson(w *workload.Workload) runner.Files {
	return newPojoGenerator(w, jackson).classes(w, runnerBindings)
}

// Gson returns the classes and bindings for Gson.
func Gson(w *workload.Workload) runner.Files {
	return newPojoGenerator(w, gson).classes(w, runnerBindings)
}

// Moshi returns the classes and bindings for Moshi.
func Moshi(w *workload.Workload) runner.Files {
	return newPojoGenerator(w, moshi).classes(w, runnerBindings)
}

type pojoGenerator struct {
	dialect
	survey *jsonmodel.Survey
	// untyped is set once any value has been given the tree type.
	untyped bool
}

var valueImports = []string{"java.math.BigInteger", "java.time.Duration", "java.time.Instant", "java.util.Map"}

const quotedType = "whichwire.Quoted"

func newPojoGenerator(w *workload.Workload, d dialect) *pojoGenerator {
	return &pojoGenerator{dialect: d, survey: jsonmodel.NewSurvey(w)}
}

func (g *pojoGenerator) classes(w *workload.Workload, catalog string) runner.Files {
	files := runner.Files{}
	for _, m := range w.Schema.Messages {
		if m.Shape == schema.Record {
			files[g.pkg+"/"+m.Ident.Pascal+".java"] = g.class(m)
		}
	}
	for _, e := range w.Schema.Enums {
		if hasConstants(e) {
			files[g.pkg+"/"+e.Ident.Pascal+".java"] = g.enum(e)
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
	files[generatedFile(catalog)] = newCatalog(w, catalog, "JsonBinding<?>", binding, traits, append(slices.Clone(valueImports), "whichwire.JsonBinding")...).close()
	return files
}

func (g *pojoGenerator) class(m *schema.Message) []byte {
	s := newSource(g.pkg, slices.Concat(g.imports, valueImports, []string{"java.util.List"})...)
	if slices.ContainsFunc(m.Fields, g.lacksName) {
		s.line("%s", g.emptyKey)
	}
	s.line("public final class %s {", m.Ident.Pascal)
	for i, f := range m.Fields {
		if i > 0 {
			s.line("")
		}
		s.line(g.name, literal(f.Key))
		if omitsNull(f) {
			s.line("%s", g.omitNull)
		}
		if g.holdsNull(f) {
			s.line("%s", g.readNull)
		}
		s.line("public %s %s;", g.fieldType(f), g.fieldName(f))
	}
	return s.close()
}

func omitsNull(f *schema.Field) bool { return jsonmodel.MayBeMissing(f) && f.Unset != schema.Null }

func (g *pojoGenerator) holdsNull(f *schema.Field) bool {
	return g.null != "" && jsonmodel.IsNull(f) && f.Singular() && omitsNull(f)
}

func (g *pojoGenerator) lacksName(f *schema.Field) bool { return f.Key == "" && g.emptyKey != "" }

func (g *pojoGenerator) fieldName(f *schema.Field) string {
	if g.lacksName(f) {
		return f.Ident.Camel + "$" // Jackson would merge it with a field whose key is its name
	}
	return f.Ident.Camel
}

func hasConstants(e *schema.Enum) bool { return !e.WellKnown && len(e.Values) <= largestEnum }

func constantName(value schema.EnumValue) string { return strings.ToUpper(value.Ident.Snake) }

func (g *pojoGenerator) enum(e *schema.Enum) []byte {
	s := newSource(g.pkg, g.imports...)
	s.line("public enum %s {", e.Ident.Pascal)
	for _, value := range e.Values {
		s.line(g.name+"\n%[2]s,", literal(value.Name), constantName(value))
	}
	return s.close()
}

func (g *pojoGenerator) fieldType(f *schema.Field) string {
	value := g.valueType(f)
	switch {
	case g.holdsNull(f):
		return g.null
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
		return g.largeEnum
	case f.Enum != nil:
		return g.pkg + "." + f.Enum.Ident.Pascal
	case f.Quoted && (schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind)):
		return quotedType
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
		return g.pkg + "." + m.Ident.Pascal
	}
}

func (g *pojoGenerator) treeType() string {
	g.untyped = true
	return g.tree
}
