package codegen

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/lang/generating/fbtable"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

const flatbuffersPrelude = `import * as fb from "./flatc.js";

function list(length, element) {
  return Array.from({ length }, (_, i) => element(i));
}

function byNumberKey(a, b) {
  return a.key < b.key ? -1 : a.key > b.key ? 1 : 0;
}

// FlatBuffers sorts by UTF-8, where the characters that UTF-16 writes as surrogates come last.
function byStringKey({ key: a }, { key: b }) {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}`

// flatbuffers calls flatc's accessors and builder functions as its tutorial does. Each table gets read
// (to a plain object, never timed), build and visit.
func flatbuffers(w *workload.Workload) []byte {
	out := newModule()
	out.line("%s", flatbuffersPrelude)
	for _, t := range fbtable.Tables(w.Schema) {
		out.read(t)
		out.build(t)
		out.visit(t)
	}
	out.line("\nexport const messages = new Map();")
	for _, m := range w.Messages() {
		out.peek(w, m, flatbuffersSteps)
		out.line(`messages.set("%[1]s", {
  root: fb.%[1]s.getRootAs%[1]s,
  read: read%[1]s,
  build: build%[1]s,
  visit: visit%[1]s,
  peek: peek%[1]s,
});`, m.Ident.Pascal)
	}
	return out.Bytes()
}

func flatbuffersSteps(out *module, _ *schema.Message, path schema.Path) {
	for _, s := range fbtable.Steps(path) {
		if s.Vector {
			out.line("  v = v?.%[1]sLength() ? v.%[1]s(0) : null;", s.Ident.Camel)
		} else {
			out.line("  v = v?.%s();", s.Ident.Camel)
		}
	}
}

// get is the call that reads the slot of t, or its element i.
func get(s fbtable.Slot) string {
	switch {
	case s.Vector:
		return "t." + s.Ident.Camel + "(i)"
	case s.Kind == protoreflect.BytesKind:
		return "t." + s.Ident.Camel + "Array()"
	default:
		return "t." + s.Ident.Camel + "()"
	}
}

func (out *module) read(t fbtable.Table) {
	out.line("\nfunction read%s(t) {\n  return t && {", t.Name)
	for _, s := range t.Slots {
		value := get(s)
		if s.Type != "" {
			value = fmt.Sprintf("read%s(%s)", s.Type, value)
		}
		if s.Vector {
			value = fmt.Sprintf("list(t.%sLength(), (i) => %s)", s.Ident.Camel, value)
		}
		out.line("    %s: %s,", s.Ident.Camel, value)
	}
	out.line("  };\n}")
}

func (out *module) visit(t fbtable.Table) {
	out.line("\nfunction visit%s(t) {\n  if (t === null) return 0;\n  let sum = 0;", t.Name)
	for _, s := range t.Slots {
		var term string
		switch s.Kind {
		case protoreflect.MessageKind:
			term = fmt.Sprintf("visit%s(%s)", s.Type, get(s))
		case protoreflect.StringKind, protoreflect.BytesKind:
			term = get(s) + "?.length ?? 0"
		case protoreflect.BoolKind, protoreflect.Int64Kind, protoreflect.Uint64Kind:
			term = get(s) + " ? 1 : 0"
		default:
			term = get(s) + " ?? 0"
		}
		if s.Vector {
			out.line("  for (let i = 0, n = t.%sLength(); i < n; i++) sum += %s;", s.Ident.Camel, term)
		} else {
			out.line("  sum += %s;", term)
		}
	}
	out.line("  return sum;\n}")
}

func (out *module) build(t fbtable.Table) {
	out.line("\nfunction build%s(b, v) {", t.Name)
	if t.Struct {
		out.line("  return fb.%[1]s.create%[1]s(b, v.seconds, v.nanos);\n}", t.Name)
		return
	}
	for _, s := range t.Slots {
		switch {
		case s.Vector:
			out.buildVector(t, s)
		case s.IsOffset():
			out.line("  const %[1]sOffset = v.%[1]s == null ? 0 : %[2]s;", s.Ident.Camel, create(s, "v."+s.Ident.Camel))
		}
	}
	out.line("  fb.%[1]s.start%[1]s(b);", t.Name)
	for _, s := range t.BuildOrder() {
		add, value := fmt.Sprintf("fb.%s.add%s", t.Name, s.Ident.Pascal), "v."+s.Ident.Camel
		switch {
		case s.IsOffset():
			out.line("  %s(b, %sOffset);", add, s.Ident.Camel)
		case s.Struct || s.Nullable:
			out.line("  if (%s != null) %s(b, %s);", value, add, create(s, value))
		default:
			out.line("  %s(b, %s);", add, value)
		}
	}
	out.line("  return fb.%[1]s.end%[1]s(b);\n}", t.Name)
}

func (out *module) buildVector(t fbtable.Table, s fbtable.Slot) {
	items := "v." + s.Ident.Camel
	out.line("  let %sOffset = 0;\n  if (%s.length > 0) {", s.Ident.Camel, items)
	defer out.line("  }")
	switch {
	case s.Struct:
		out.line("    fb.%s.start%sVector(b, %s.length);", t.Name, s.Ident.Pascal, items)
		out.line("    for (let i = %s.length - 1; i >= 0; i--) %s;", items, create(s, items+"[i]"))
		out.line("    %sOffset = b.endVector();", s.Ident.Camel)
		return
	case s.MapKey == protoreflect.StringKind:
		items += ".slice().sort(byStringKey)"
	case s.MapKey != 0:
		items += ".slice().sort(byNumberKey)"
	}
	if element := create(s, "e"); element != "e" {
		items += ".map((e) => " + element + ")"
	}
	out.line("    %sOffset = fb.%s.create%sVector(b, %s);", s.Ident.Camel, t.Name, s.Ident.Pascal, items)
}

// create is the call that writes one value and gives its offset. A scalar stands for itself.
func create(s fbtable.Slot, value string) string {
	switch s.Kind {
	case protoreflect.MessageKind:
		return fmt.Sprintf("build%s(b, %s)", s.Type, value)
	case protoreflect.StringKind:
		return "b.createString(" + value + ")"
	case protoreflect.BytesKind:
		return "b.createByteVector(" + value + ")"
	default:
		return value
	}
}
