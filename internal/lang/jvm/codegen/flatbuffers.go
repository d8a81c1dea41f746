package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// FlatBuffers returns the code that drives flatc's accessors and builders: for each table X, a plain
// class XT with pack, unpack and visit. flatc's own object API loses optional zeros and missing structs.
func FlatBuffers(w *workload.Workload) runner.Files { return flatBuffers(w, runnerBindings, true) }

// flatBuffers names the catalog's class. scrambles has unpack put maps out of order, for pack to sort.
func flatBuffers(w *workload.Workload, catalog string, scrambles bool) runner.Files {
	files := runner.Files{}
	add := func(t table) { files[generatedFile(t.name+"T")] = t.generate(scrambles) }
	if w.Schema.HasBytesTable() {
		add(table{schema.BytesTable, []column{{Ident: valueIdent, element: element{bytesElement, "byte[]"}}}})
	}
	for _, m := range w.Schema.Messages {
		if m.IsStruct() {
			files["generated/"+m.Ident.Pascal+"T.java"] = timeStruct(m.Ident.Pascal)
			continue
		}
		t := table{name: m.Ident.Pascal}
		for _, f := range m.BuildOrder() {
			t.columns = append(t.columns, columnOf(f))
			if f.IsMap() {
				add(entryTable(f))
			}
		}
		add(t)
	}

	binding := func(m *schema.Message) string {
		if m.IsStruct() {
			return ""
		}
		root := fmt.Sprintf("model.%s.getRootAs%[1]s(bytes)", m.Ident.Pascal)
		return fmt.Sprintf("new FlatBuffers.Binding<%sT>(\n    bytes -> %[1]sT.unpack(%s),\n    %[1]sT::pack,\n"+
			"    bytes -> %[1]sT.visit(%[2]s),\n    bytes -> peek(%[2]s))", m.Ident.Pascal, root)
	}
	s := newCatalog(w, catalog, "FlatBuffers.Binding<?>", binding, noTraits, "whichwire.flatbuffers.FlatBuffers")
	for _, m := range w.Messages() {
		flatPeek(s, m, w.Peeks[m])
	}
	files[generatedFile(catalog)] = s.close()
	return files
}

type elementKind int

const (
	scalarElement elementKind = iota
	stringElement
	bytesElement
	structElement
	tableElement
)

// element is a field's value, or each of a vector's, with its type in the plain class.
type element struct {
	kind elementKind
	java string
}

// column is a table's field as FlatBuffers sees it, where a map is a vector of tables.
type column struct {
	schema.Ident
	element
	vector, optional bool
	// sorted marks a vector of tables that have a key.
	sorted bool
}

type table struct {
	name string
	// columns are in the order in which they are added to the buffer.
	columns []column
}

var (
	keyIdent   = schema.Ident{Camel: "key", Pascal: "Key"}
	valueIdent = schema.Ident{Camel: "value", Pascal: "Value"}
)

func columnOf(f *schema.Field) column {
	switch {
	case f.IsMap():
		entries := element{tableElement, f.Entry.Pascal + "T"}
		return column{Ident: f.Ident, element: entries, vector: true, sorted: f.MapKey != protoreflect.BoolKind}
	case f.List && f.Kind == protoreflect.BytesKind:
		return column{Ident: f.Ident, element: element{tableElement, schema.BytesTable + "T"}, vector: true}
	case f.Unboxed() != nil:
		return column{Ident: f.Ident, element: elementOf(f.Unboxed()), optional: true}
	default:
		return column{Ident: f.Ident, element: elementOf(f), vector: f.List, optional: f.Optional}
	}
}

func entryTable(f *schema.Field) table {
	return table{f.Entry.Pascal, []column{
		{Ident: valueIdent, element: elementOf(f)},
		{Ident: keyIdent, element: elementOf(&schema.Field{Kind: f.MapKey})},
	}}
}

func elementOf(f *schema.Field) element {
	switch {
	case f.Message != nil && f.Message.IsStruct():
		return element{structElement, f.Message.Ident.Pascal + "T"}
	case f.Message != nil:
		return element{tableElement, f.Message.Ident.Pascal + "T"}
	case f.Enum != nil:
		return element{scalarElement, map[int]string{1: "byte", 2: "short", 4: "int"}[f.Enum.Width]}
	case f.Kind == protoreflect.StringKind:
		return element{stringElement, "String"}
	case f.Kind == protoreflect.BytesKind:
		return element{bytesElement, "byte[]"}
	default:
		return element{scalarElement, scalarTypes[schema.Scalar(f.Kind)]}
	}
}

func flatPeek(s *source, m *schema.Message, path schema.Path) {
	s.line("\nprivate static Object peek(model.%s step0) {", m.Ident.Pascal)
	steps := 0
	for _, f := range path {
		accessor := fmt.Sprintf("step%d.%s", steps, f.Ident.Camel)
		steps++
		if f.List {
			s.line("if (%sLength() == 0) {\nreturn null;\n}", accessor)
			s.line("var step%d = %s(0);", steps, accessor)
			continue
		}
		s.line("var step%d = %s();", steps, accessor)
		if f.Unboxed() != nil {
			break
		}
		if f.Message != nil {
			s.line("if (step%d == null) {\nreturn null;\n}", steps)
		}
	}
	s.line("return %s;\n}", peeked(path, fmt.Sprintf("step%d", steps)))
}

func timeStruct(name string) []byte {
	s := newSource("generated", "com.google.flatbuffers.FlatBufferBuilder")
	s.line(`record %sT(long seconds, int nanos) {
static %[1]sT unpack(model.%[1]s view) {
return view == null ? null : new %[1]sT(view.seconds(), view.nanos());
}

static int pack(FlatBufferBuilder builder, %[1]sT plain) {
return plain == null ? 0 : model.%[1]s.create%[1]s(builder, plain.seconds, plain.nanos);
}

static long visit(model.%[1]s view) {
return view == null ? 0 : view.seconds() + view.nanos();
}`, name)
	return s.close()
}
