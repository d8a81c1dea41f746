package codegen

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// models prints a Pydantic model for each record, as a FastAPI route would declare. Values keep their
// JSON types, so a date stays a string.
func models(w *workload.Workload) []byte {
	out := newModule()
	out.line("from __future__ import annotations\n\nimport typing\n\nimport pydantic")
	for _, m := range w.Schema.Messages {
		if m.Shape != schema.Record {
			continue
		}
		out.line("\n\nclass %s(pydantic.BaseModel):", m.Ident.Pascal)
		if len(m.Fields) == 0 {
			out.line("    pass")
		}
		for _, f := range m.Fields {
			// The prefix keeps a field from hiding one of BaseModel's attributes.
			out.line("    f_%s: %s = pydantic.Field(None, alias=%s)", f.Ident.Snake, modelField(f), quote(f.Key))
		}
	}
	out.line("\n\nMESSAGES = {}")
	for _, m := range w.Messages() {
		out.line("MESSAGES[%q] = %s", m.Ident.Pascal, modelType(m))
	}
	return out.Bytes()
}

func modelType(m *schema.Message) string {
	switch {
	case m.Shape == schema.Record:
		return m.Ident.Pascal
	case m.Shape == schema.Timestamp, m.Shape == schema.Duration:
		return "str"
	case m.Shape == schema.Wrapper && (m.Fields[0].Message == nil || m.Fields[0].Message.Shape != schema.Wrapper):
		return modelField(m.Fields[0])
	default:
		return anything
	}
}

func modelField(f *schema.Field) string {
	annotation := "int"
	switch {
	case f.Message != nil:
		annotation = modelType(f.Message)
	case f.Enum != nil && f.Enum.WellKnown:
		annotation = anything
	case f.Enum != nil && !f.EnumNumbers:
		annotation = "str | int"
	case f.Kind == protoreflect.BoolKind:
		annotation = "bool"
	case schema.IsFloat(f.Kind):
		annotation = "float"
	case f.Kind == protoreflect.StringKind, f.Kind == protoreflect.BytesKind, f.Quoted:
		annotation = "str"
	}
	return container(f, annotation)
}
