package codegen

import (
	"fmt"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// WireFolder is where Wire leaves the .proto for Wire's compiler.
const WireFolder = "proto"

// Wire returns the input of Wire's compiler, and the bindings to its Java.
func Wire(w *workload.Workload) runner.Files {
	// Wire has no class for a well-known type.
	binding := func(m *schema.Message) string {
		if m.WellKnown {
			return ""
		}
		return fmt.Sprintf("new Wire.Binding<model.%s>(model.%[1]s.ADAPTER, Bindings::peek)", m.Ident.Pascal)
	}
	s := newCatalog(w, runnerBindings, "Wire.Binding<?>", binding, noTraits, "whichwire.wire.Wire")
	for _, m := range w.Messages() {
		if !m.WellKnown {
			wirePeek(s, m, w.Peeks[m])
		}
	}
	return runner.Files{WireFolder + "/" + schema.FlatFile: []byte(w.Schema.FlatProto()), generatedFile(runnerBindings): s.close()}
}

func wirePeek(s *source, m *schema.Message, path schema.Path) {
	s.line("\nprivate static Object peek(model.%s step0) {", m.Ident.Pascal)
	for i, f := range path {
		member := fmt.Sprintf("step%d.%s", i, f.Ident.Snake)
		switch {
		case f.List:
			s.line("if (%s.isEmpty()) {\nreturn null;\n}", member)
			member += ".get(0)"
		case f.Optional:
			s.line("if (%s == null) {\nreturn null;\n}", member)
		}
		s.line("var step%d = %s;", i+1, member)
	}
	s.line("return %s;\n}", peeked(path, fmt.Sprintf("step%d", len(path))))
}
