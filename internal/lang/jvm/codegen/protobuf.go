package codegen

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/lang/generating/protoc"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Protobuf returns protoc's input, and the bindings to its output for the full or the lite runtime.
func Protobuf(w *workload.Workload, lite bool) (runner.Files, error) {
	return protobufGenerator{schema.Package, runnerBindings}.generate(w, lite)
}

// protobufGenerator names the Java package of protoc's classes, and the catalog's class.
type protobufGenerator struct{ pkg, catalog string }

func (g protobufGenerator) generate(w *workload.Workload, lite bool) (runner.Files, error) {
	descriptors, flat, err := protoc.Input(w.Schema, &descriptorpb.FileOptions{
		JavaPackage:        proto.String(g.pkg),
		JavaOuterClassname: proto.String("Model"),
		JavaMultipleFiles:  proto.Bool(true),
	})
	if err != nil {
		return nil, err
	}

	// The full runtime keeps a string as bytes until it is read, unless it has to check its UTF-8, as
	// it must in proto3 and editions. Nothing else is left for later, in either runtime.
	lazy := !lite && (flat.GetSyntax() == "" || flat.GetSyntax() == "proto2")
	binding := func(m *schema.Message) string {
		finish := "message_ -> {}"
		if lazy && !m.WellKnown {
			finish = g.catalog + "::readStrings"
		}
		return fmt.Sprintf("new Protobuf.Binding<%s>(%[1]s.parser(), %s, %s::peek)", protobufClass(g.pkg, m), finish, g.catalog)
	}
	traits := func() []string {
		if lazy {
			return []string{"no-utf8-check"}
		}
		return nil
	}
	s := newCatalog(w, g.catalog, "Protobuf.Binding<?>", binding, traits, "whichwire.protobuf.Protobuf")
	for _, m := range w.Messages() {
		g.peek(s, m, w.Peeks[m])
	}
	for _, m := range w.Schema.Messages {
		if lazy && !m.WellKnown {
			g.readStrings(s, m)
		}
	}
	return runner.Files{protoc.DescriptorFile: descriptors, generatedFile(g.catalog): s.close()}, nil
}

func protobufClass(pkg string, m *schema.Message) string {
	if m.WellKnown {
		return "com." + string(m.Desc.FullName())
	}
	return pkg + "." + m.Ident.Pascal
}

func (g protobufGenerator) peek(s *source, m *schema.Message, path schema.Path) {
	s.line("\nprivate static Object peek(%s step0) {", protobufClass(g.pkg, m))
	for i, f := range path {
		getter := fmt.Sprintf("step%d.get%s", i, f.Ident.Pascal)
		if f.List {
			s.line("if (%sCount() == 0) {\nreturn null;\n}", getter)
			s.line("var step%d = %s(0);", i+1, getter)
		} else {
			s.line("var step%d = %s();", i+1, getter)
		}
	}
	s.line("return %s;\n}", peeked(path, fmt.Sprintf("step%d", len(path))))
}

// peeked is the value at the path's end, given the variable that holds its bits.
func peeked(path schema.Path, variable string) string {
	switch {
	case len(path) == 0:
		return "null"
	case schema.Scalar(path.Last().Kind) == protoreflect.Uint64Kind:
		return "whichwire.Values.unsigned(" + variable + ")"
	case schema.Scalar(path.Last().Kind) == protoreflect.Uint32Kind:
		return variable + " & 0xFFFFFFFFL"
	default:
		return variable
	}
}

// readStrings calls every string's getter, which converts the bytes and keeps the result.
func (g protobufGenerator) readStrings(s *source, m *schema.Message) {
	var statements []string
	for _, f := range m.Fields {
		getter := "message.get" + f.Ident.Pascal
		nested := f.Message != nil && !f.Message.WellKnown
		switch {
		case nested && f.IsMap():
			statements = append(statements, "for (var value : "+getter+"Map().values()) {\nreadStrings(value);\n}")
		case nested && f.List:
			statements = append(statements, "for (int i = 0; i < "+getter+"Count(); i++) {\nreadStrings("+getter+"(i));\n}")
		case nested:
			statements = append(statements, "if (message.has"+f.Ident.Pascal+"()) {\nreadStrings("+getter+"());\n}")
		case f.Kind == protoreflect.StringKind && f.List:
			statements = append(statements, "for (int i = 0; i < "+getter+"Count(); i++) {\n"+getter+"(i);\n}")
		case f.Kind == protoreflect.StringKind && f.Singular():
			statements = append(statements, getter+"();")
		}
	}
	parameter := protobufClass(g.pkg, m) + " message"
	statements = s.spread(statements, "void readStrings%d("+parameter+") {\n%s\n}", "readStrings%d(message);")
	s.line("\nprivate static void readStrings(%s) {\n%s}", parameter, strings.Join(append(statements, ""), "\n"))
}
