package codegen

import (
	"fmt"
	"regexp"
	"strings"

	"whichwire/internal/lang/generating/plain"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// Server returns the modules that a server needs besides Generate's.
func Server(w *workload.Workload) runner.Files {
	return runner.Files{
		"model/protobufjs-plain.js":  conversions(w, protobufjsValues),
		"model/protobuf-es-plain.js": conversions(w, protobufESValues),
		"model/flatbuffers-plain.js": conversions(w, flatbuffersValues),
	}
}

func conversions(w *workload.Workload, library plain.Library) []byte {
	out := newModule()
	out.line(`import { mapEntries, own, parse, spell } from "../plain.js";`)
	out.line("%s\nexport const messages = new Map();", library.Print(w.Schema))
	for _, m := range w.Messages() {
		out.line(`messages.set("%s", { fromPlain: from_%[2]s, toPlain: to_%[2]s });`, m.Ident.Pascal, m.Ident.Snake)
	}
	return out.Bytes()
}

// inherited matches the keys that every object seems to have.
var inherited = regexp.MustCompile(`^(__.*|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf)$`)

var syntax = plain.Syntax{
	Null:      "null",
	False:     "false",
	Function:  "\nfunction %s(v) {\n  return %s;\n}\n",
	Constant:  "\nconst %s = %s;\n",
	Choose:    "(%s ? %s : %s)",
	IsNull:    "%s == null",
	OrElse:    "(%s ?? %s)",
	Lookup:    "(%[1]s.get(%[2]s) ?? %[2]s)",
	EachItem:  "%s.map((e) => %s)",
	EachEntry: "Object.entries(%s).map(([k, e]) => %s)",
	EachValue: "mapEntries(%s, (k) => %s, (e) => %s)",
	ToObject:  "Object.fromEntries(%s.map((e) => [%s, %s]))",
	Spread:    "...%s",
	Text:      "String(%s)",
	Integer:   "Number(%s)",
	Float:     "Number(%s)",
	Quote:     quote,
	Member: func(key string) string {
		if inherited.MatchString(key) {
			return "own(v, " + quote(key) + ")"
		}
		return "v[" + quote(key) + "]"
	},
	Lacks: func(key string) string { return "!Object.hasOwn(v, " + quote(key) + ")" },
	Object: func(pairs []plain.Pair) string {
		// Unless it is computed, that key sets the prototype.
		return strings.ReplaceAll(object(pairs), "\n    \"__proto__\":", "\n    [\"__proto__\"]:")
	},
	Table: func(pairs []plain.Pair) string {
		var entries []string
		for _, pair := range pairs {
			entries = append(entries, "["+pair.Key+", "+pair.Value+"]")
		}
		return "new Map([" + strings.Join(entries, ", ") + "])"
	},
	Is: map[string]string{
		"boolean": `typeof v === "boolean"`, "string": `typeof v === "string"`, "number": `typeof v === "number"`,
		"integer": "Number.isSafeInteger(v)", "array": "Array.isArray(v)",
		"object": `v !== null && typeof v === "object" && !Array.isArray(v)`,
	},
}

func object(pairs []plain.Pair) string {
	text := "{"
	for _, pair := range pairs {
		text += "\n    " + pair.String() + ","
	}
	return text + "\n  }"
}

func objectNamedBy(name func(*schema.Message, *schema.Field) string) func(*schema.Message, []plain.Assignment) string {
	return func(m *schema.Message, fields []plain.Assignment) string {
		var pairs []plain.Pair
		for _, a := range fields {
			pairs = append(pairs, plain.Pair{Key: name(m, a.Field), Value: a.Value})
		}
		return object(pairs)
	}
}

// readField looks past the prototype, where both Protobuf libraries keep an unset scalar's default.
func readField(f *schema.Field, name string) string {
	if f.Optional && f.Message == nil {
		return `own(v, "` + name + `")`
	}
	return "v." + name
}

// protobufjsName differs for the well-known types, of which protobufjs has its own copies.
func protobufjsName(m *schema.Message, f *schema.Field) string {
	if m.WellKnown {
		return f.Desc.JSONName()
	}
	return f.Ident.Snake
}

var protobufjsValues = plain.Library{
	Syntax:   syntax,
	New:      objectNamedBy(protobufjsName),
	Read:     func(m *schema.Message, f *schema.Field) string { return readField(f, protobufjsName(m, f)) },
	FromLong: "%s.toNumber()",
	// Its writer reads a quoted integer without loss.
	Takes: func(_ *schema.Message, f *schema.Field) bool { return f.Quoted && schema.KindSize(f.Kind) == 8 },
	MapKey: func(f *schema.Field) string {
		if schema.IsSigned(f.MapKey) || schema.IsUnsigned(f.MapKey) {
			if schema.KindSize(f.MapKey) == 8 {
				return fmt.Sprintf("spell.hashed(k, %t)", schema.IsSigned(f.MapKey))
			}
		}
		return "k"
	},
}

func protobufESName(m *schema.Message, f *schema.Field) string {
	if m.WellKnown {
		return f.Desc.JSONName()
	}
	return f.Ident.Camel
}

// isJSONObject is true where protobuf-es holds a Struct as the JSON that it stands for.
func isJSONObject(m *schema.Message, f *schema.Field) bool {
	return f.Message != nil && f.Message.FlatName() == "google.protobuf.Struct" && m.FlatName() != "google.protobuf.Value"
}

var protobufESValues = plain.Library{
	Syntax: syntax,
	New: func(m *schema.Message, fields []plain.Assignment) string {
		var pairs []plain.Pair
		cases := map[*schema.Oneof][]string{}
		for _, a := range fields {
			if name := protobufESName(m, a.Field); a.Field.Oneof == nil {
				pairs = append(pairs, plain.Pair{Key: name, Value: a.Value})
			} else {
				cases[a.Field.Oneof] = append(cases[a.Field.Oneof], fmt.Sprintf("{ case: %q, value: %s }", name, a.Value))
			}
		}
		for _, oneof := range m.Oneofs {
			pairs = append(pairs, plain.Pair{Key: oneof.Ident.Camel, Value: "[" + strings.Join(cases[oneof], ", ") + "].find((c) => c.value != null)"})
		}
		return object(pairs)
	},
	Read: func(m *schema.Message, f *schema.Field) string {
		if f.Oneof != nil {
			return fmt.Sprintf("(v.%[1]s.case === %[2]q ? v.%[1]s.value : null)", f.Oneof.Ident.Camel, protobufESName(m, f))
		}
		return readField(f, protobufESName(m, f))
	},
	ToLong: "BigInt(%s)", FromLong: "Number(%s)",
	Unboxes: func(f *schema.Field) bool { return f.Oneof == nil },
	Takes:   isJSONObject, Gives: isJSONObject,
}

// flatbuffersValues are those that flatbuffers.js reads and builds.
var flatbuffersValues = plain.Library{
	Syntax: syntax,
	New:    objectNamedBy(func(_ *schema.Message, f *schema.Field) string { return f.Ident.Camel }),
	Read:   func(_ *schema.Message, f *schema.Field) string { return "v." + f.Ident.Camel },
	ToLong: "BigInt(%s)", FromLong: "Number(%s)",
	Entry: "({ key: %s, value: %s })", BoxedBytes: "({ value: %s })",
	Unboxes: func(*schema.Field) bool { return true },
}
