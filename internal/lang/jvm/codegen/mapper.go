package codegen

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/jsonmodel"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// target is a library with values of its own. In what it returns, built is such a value or its builder.
// Scalars pass to and from it as scalarTypes has them, and enums as their numbers.
type target interface {
	class(m *schema.Message) string
	// builder returns the type that fields are set on, an expression for a new one, and its finished value.
	builder(m *schema.Message) (class, create, finish string)
	// time builds a Timestamp or a Duration, and timeParts takes one apart.
	time(m *schema.Message, seconds, nanos string) string
	timeParts() (seconds, nanos string)
	// element is the field that describes each of f's values.
	element(f *schema.Field) *schema.Field

	set(m *schema.Message, f *schema.Field, value string) string
	// fill copies a list or a map, in a loop whose variable is item. key and value convert that.
	fill(m *schema.Message, f *schema.Field, from, key, value string) string

	// has is a condition, or empty where the field can always be read.
	has(m *schema.Message, f *schema.Field) string
	get(m *schema.Message, f *schema.Field) string
	// each returns what to loop over and its size, and the key and value of the loop's variable item.
	each(m *schema.Message, f *schema.Field) (items, size, key, value string)
}

// mapper writes what a team would write by hand: for each message, a class whose build copies a plain
// object into the library's value field by field, and whose read copies it back.
type mapper struct {
	plain  *pojoGenerator
	target target
	suffix string
}

var mappingImports = append([]string{"java.util.List"}, valueImports...)

func (g mapper) generate(w *workload.Workload, catalog string) runner.Files {
	files := runner.Files{}
	for _, m := range w.Schema.Messages {
		s := newSource("generated", mappingImports...)
		s.line("@SuppressWarnings(\"unchecked\")\nfinal class %s {", g.className(m))
		switch m.Shape {
		case schema.Timestamp, schema.Duration:
			g.time(s, m)
		case schema.Mixed:
			g.mixed(s, m)
		default:
			g.build(s, m)
			g.read(s, m)
		}
		files[generatedFile(g.className(m))] = s.close()
	}
	mapping := func(m *schema.Message) string {
		return fmt.Sprintf("new Mapping<%s, %s>(%s::build, %[3]s::read)", g.plain.messageType(m), g.target.class(m), g.className(m))
	}
	imports := append([]string{"whichwire.spring.Mapping"}, valueImports...)
	files[generatedFile(catalog)] = newCatalog(w, catalog, "Mapping<?, ?>", mapping, noTraits, imports...).close()
	return files
}

func (g mapper) className(m *schema.Message) string { return m.Ident.Pascal + g.suffix }

// holder is the exact type of a message's plain value, which its users may know only as an Object.
func (g mapper) holder(m *schema.Message) string {
	if m.Shape == schema.Wrapper {
		return boxed(g.plain.fieldType(m.Fields[0]))
	}
	return appPackage + "." + m.Ident.Pascal
}

// member is where the variable plain keeps a field. A wrapper is its one field.
func (g mapper) member(m *schema.Message, f *schema.Field) string {
	if m.Shape == schema.Wrapper {
		return "plain"
	}
	return "plain." + g.plain.fieldName(f)
}

func (g mapper) build(s *source, m *schema.Message) {
	var statements []string
	for _, f := range m.Fields {
		member := g.member(m, f)
		statement := g.copyIn(m, f, member)
		if kind := g.plain.fieldType(f); m.Shape == schema.Wrapper || boxed(kind) == kind {
			statement = "if (" + member + " != null) {\n" + statement + "\n}"
		}
		statements = append(statements, statement)
	}
	class, create, finish := g.target.builder(m)
	statements = s.spread(statements, "void build%d("+g.holder(m)+" plain, "+class+" built) {\n%s\n}", "build%d(plain, built);")
	if jsonmodel.IsTree(m) {
		s.line("static %s build(Object untyped) {\nvar plain = (%s) untyped;", g.target.class(m), g.holder(m))
	} else {
		s.line("static %s build(%s plain) {", g.target.class(m), g.holder(m))
	}
	s.line("var built = %s;", create)
	s.lines(statements)
	s.line("return %s;\n}", finish)
}

func (g mapper) copyIn(m *schema.Message, f *schema.Field, member string) string {
	switch {
	case f.List:
		return g.target.fill(m, f, member, "", g.fromPlain(f, "item"))
	case f.IsMap():
		return g.target.fill(m, f, member, fmt.Sprintf(keyCalls[schema.Scalar(f.MapKey)].parse, "item.getKey()"), g.fromPlain(f, "item.getValue()"))
	default:
		return g.target.set(m, f, g.fromPlain(g.target.element(f), member))
	}
}

func (g mapper) read(s *source, m *schema.Message) {
	var statements []string
	for _, f := range m.Fields {
		statement := g.copyOut(m, f, g.member(m, f))
		if has := g.target.has(m, f); has != "" {
			statement = "if (" + has + ") {\n" + statement + "\n}"
		}
		statements = append(statements, statement)
	}
	statements = s.spread(statements, "void read%d("+g.target.class(m)+" built, "+g.holder(m)+" plain) {\n%s\n}", "read%d(built, plain);")
	start := "new " + g.holder(m) + "()"
	if m.Shape == schema.Wrapper {
		start = "null"
	}
	s.line("\nstatic %s read(%s built) {\n%[1]s plain = %[3]s;", g.holder(m), g.target.class(m), start)
	s.lines(statements)
	s.line("return plain;\n}")
}

func (g mapper) copyOut(m *schema.Message, f *schema.Field, member string) string {
	if g.plain.holdsNull(f) {
		return member + " = new " + g.plain.null + "();"
	}
	if f.Singular() {
		return member + " = " + g.toPlain(g.target.element(f), g.target.get(m, f)) + ";"
	}
	items, size, key, value := g.target.each(m, f)
	create, add := "new java.util.ArrayList<>("+size+")", "add("+g.toPlain(f, value)+")"
	if f.IsMap() {
		create = "new java.util.LinkedHashMap<>()"
		add = fmt.Sprintf("put(%s, %s)", fmt.Sprintf(keyCalls[schema.Scalar(f.MapKey)].spell, key), g.toPlain(f, value))
	}
	return fmt.Sprintf("%s = %s;\nfor (var item : %s) {\n%[1]s.%[4]s;\n}", member, create, items, add)
}

// mixed tells the fields apart by the plain value's class.
func (g mapper) mixed(s *source, m *schema.Message) {
	_, create, finish := g.target.builder(m)
	s.line("static %s build(Object plain) {\nvar built = %s;", g.target.class(m), create)
	for _, f := range m.Fields {
		exact := boxed(g.plain.valueType(f))
		if f.Message != nil {
			exact = g.holder(f.Message)
		}
		class, _, _ := strings.Cut(exact, "<")
		test := "plain instanceof " + class
		if jsonmodel.IsNull(f) {
			test = "plain == null"
		}
		s.line("if (%s) {\n%s\nreturn %s;\n}", test, g.copyIn(m, f, "(("+exact+") plain)"), finish)
	}
	s.line("return %s;\n}\n\nstatic Object read(%s built) {", finish, g.target.class(m))
	for _, f := range m.Fields {
		s.line("if (%s) {\nreturn %s;\n}", g.target.has(m, f), g.toPlain(g.target.element(f), g.target.get(m, f)))
	}
	s.line("return null;\n}")
}

func (g mapper) time(s *source, m *schema.Message) {
	plain, create, seconds, nanos := "Instant", "ofEpochSecond", "plain.getEpochSecond()", "plain.getNano()"
	if m.Shape == schema.Duration {
		plain, create, seconds, nanos = "Duration", "ofSeconds", "whichwire.Values.wholeSeconds(plain)", "whichwire.Values.signedNanos(plain)"
	}
	s.line("static %s build(%s plain) {\nreturn %s;\n}", g.target.class(m), plain, g.target.time(m, seconds, nanos))
	seconds, nanos = g.target.timeParts()
	s.line("\nstatic %s read(%s built) {\nreturn %[1]s.%[3]s(%s, %s);\n}", plain, g.target.class(m), create, seconds, nanos)
}

// keyCalls turn a plain map's key, which is always text, into its own type and back.
var keyCalls = map[protoreflect.Kind]struct{ parse, spell string }{
	protoreflect.StringKind: {"%s", "%s"},
	protoreflect.BoolKind:   {"Boolean.parseBoolean(%s)", "String.valueOf(%s)"},
	protoreflect.Int32Kind:  {"Integer.parseInt(%s)", "String.valueOf(%s)"},
	protoreflect.Uint32Kind: {"Long.parseLong(%s)", "String.valueOf(%s)"},
	protoreflect.Int64Kind:  {"Long.parseLong(%s)", "String.valueOf(%s)"},
	protoreflect.Uint64Kind: {"Long.parseUnsignedLong(%s)", "Long.toUnsignedString(%s)"},
}

// conversion returns the templates that turn one of a field's plain values into what a target takes, and back.
func (g mapper) conversion(f *schema.Field) (from, to string) {
	switch kind := g.plain.valueType(f); {
	case f.Message != nil:
		return g.className(f.Message) + ".build(%s)", g.className(f.Message) + ".read(%s)"
	case jsonmodel.IsNull(f):
		return "0%.0s", "null%.0s"
	case f.Enum != nil && kind == g.plain.tree:
		return "(int) %s", "%s"
	case f.Enum != nil && kind != "int":
		return f.Enum.Ident.Pascal + "Numbers.of(%s)", f.Enum.Ident.Pascal + "Numbers.named(%s)"
	case kind == quotedType && schema.IsUnsigned(f.Kind):
		return "%s.bits()", "new whichwire.Quoted(%s, false)"
	case kind == quotedType:
		return "(" + scalarTypes[schema.Scalar(f.Kind)] + ") %s.bits()", "whichwire.Quoted.signed(%s)"
	case kind == "BigInteger":
		return "%s.longValue()", "whichwire.Values.big(%s)"
	default:
		return "%s", "%s"
	}
}

func (g mapper) fromPlain(f *schema.Field, value string) string {
	from, _ := g.conversion(f)
	return fmt.Sprintf(from, value)
}

func (g mapper) toPlain(f *schema.Field, value string) string {
	_, to := g.conversion(f)
	return fmt.Sprintf(to, value)
}
