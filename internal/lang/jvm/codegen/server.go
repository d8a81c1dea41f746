package codegen

import (
	"fmt"
	"maps"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// The server's generated classes that lead to its libraries' calls, and to the code that maps plain objects.
const (
	JSONBindings        = "JsonBindings"
	ProtobufBindings    = "ProtobufBindings"
	ProtobufMappings    = "ProtobufMappings"
	FlatBuffersBindings = "FlatBuffersBindings"
	FlatBuffersMappings = "FlatBuffersMappings"
)

// The server has every model on one class path. flatc's keeps the package model.
const (
	appPackage      = "app"
	protobufPackage = "proto"
)

// Server returns what the Spring Boot server needs: one set of plain classes for all its libraries,
// protoc's input, and the code that maps between the two. withFlatBuffers adds the same for flatc.
func Server(w *workload.Workload, withFlatBuffers bool) (runner.Files, error) {
	plain := newPojoGenerator(w, dialect{
		pkg:       appPackage,
		imports:   append(append([]string{}, jackson.imports...), gson.imports...),
		name:      jackson.name + "\n" + gson.name,
		omitNull:  jackson.omitNull + "\n" + gson.omitNull,
		emptyKey:  jackson.emptyKey,
		tree:      "Object",
		largeEnum: "Object",
		null:      "whichwire.spring.Null",
		readNull:  "@com.fasterxml.jackson.annotation.JsonSetter(nulls = com.fasterxml.jackson.annotation.Nulls.AS_EMPTY)",
	})
	files := plain.classes(w, JSONBindings)
	for _, m := range w.Schema.Messages {
		if m.Shape == schema.Opaque {
			files[appPackage+"/"+m.Ident.Pascal+".java"] = plain.class(m)
		}
	}
	for _, e := range w.Schema.Enums {
		if hasConstants(e) {
			files[generatedFile(e.Ident.Pascal+"Numbers")] = enumNumbers(e)
		}
	}
	files[generatedFile("Paging")] = paging(w, plain)

	protobuf, err := protobufGenerator{protobufPackage, ProtobufBindings}.generate(w, false)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, protobuf)
	maps.Copy(files, mapper{plain, protobufTarget{plain.survey}, "ToProtobuf"}.generate(w, ProtobufMappings))
	if withFlatBuffers {
		maps.Copy(files, flatBuffers(w, FlatBuffersBindings, false))
		maps.Copy(files, mapper{plain, flatTarget{}, "ToFlatBuffers"}.generate(w, FlatBuffersMappings))
	}
	return files, nil
}

// paging writes the way to the list: a pair of methods for each message on the path.
func paging(w *workload.Workload, plain *pojoGenerator) []byte {
	s := newSource("generated", mappingImports...)
	s.line("@SuppressWarnings(\"unchecked\")\npublic final class Paging implements whichwire.spring.Records {")
	s.line("@Override\npublic String root() {\nreturn %s;\n}", literal(w.Root.Ident.Pascal))
	s.line("\n@Override\npublic String record() {\nreturn %s;\n}", literal(w.Record.Ident.Pascal))
	list, page := "of0(root)", "page0(root, start, end)"
	if len(w.List) == 0 {
		list, page = "java.util.Collections.singletonList(root)", "root"
	}
	s.line("\n@Override\npublic List<?> of(Object root) {\nreturn %s;\n}", list)
	s.line("\n@Override\npublic Object page(Object root, int start, int end) {\nreturn %s;\n}", page)

	m := w.Root
	for depth, f := range w.List {
		inner := "value"
		if m.Shape == schema.Record {
			inner = fmt.Sprintf("((%s) value).%s", plain.messageType(m), plain.fieldName(f))
		}
		list, page = fmt.Sprintf("of%d(%s)", depth+1, inner), fmt.Sprintf("page%d(%s, start, end)", depth+1, inner)
		if f.List {
			list, page = "(List<?>) "+inner, fmt.Sprintf("((List<?>) %s).subList(start, end)", inner)
		}
		s.line("\nprivate static List<?> of%d(Object value) {\nreturn value == null ? null : %s;\n}", depth, list)
		s.line("\nprivate static Object page%d(Object value, int start, int end) {", depth)
		if m.Shape == schema.Record {
			s.line("var whole = (%s) value;\nvar copy = new %[1]s();", plain.messageType(m))
			for _, sibling := range m.Fields {
				s.line("copy.%s = whole.%[1]s;", plain.fieldName(sibling))
			}
			s.line("copy.%s = (%s) %s;", plain.fieldName(f), plain.fieldType(f), page)
			page = "copy"
		}
		s.line("return %s;\n}", page)
		m = f.Message
	}
	return s.close()
}

func enumNumbers(e *schema.Enum) []byte {
	s := newSource("generated")
	plain := appPackage + "." + e.Ident.Pascal
	s.line("final class %sNumbers {\nstatic int of(%s plain) {\nreturn switch (plain) {", e.Ident.Pascal, plain)
	for _, value := range e.Values {
		s.line("case %s -> %d;", constantName(value), value.Number)
	}
	s.line("};\n}\n\nstatic %s named(int number) {\nreturn switch (number) {", plain)
	for _, value := range e.Values {
		s.line("case %d -> %s.%s;", value.Number, plain, constantName(value))
	}
	s.line("default -> null;\n};\n}")
	return s.close()
}
