package codegen

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// treeWriter writes package treemodel: the types that JSON, CBOR and MessagePack libraries use where
// the plain ones won't do, and their conversions.
type treeWriter struct {
	*Model
	*File
	// nested lists the messages that occur inside a generic tree. It grows while it is written.
	nested []*schema.Message
}

func (m *Model) treeFile() (*File, error) {
	w := &treeWriter{Model: m, File: NewFile("treemodel")}
	if err := w.descriptors(); err != nil {
		return nil, err
	}
	for _, message := range m.Workload.Messages() {
		w.model(message)
	}
	for _, message := range m.Workload.Schema.Messages {
		if form := m.forms[message]; form == asTyped || form == asPartlyTree {
			w.declare(message)
			w.fromPlain(message)
			w.toPlain(message)
		}
	}
	for i := 0; i < len(w.nested); i++ {
		w.format(w.nested[i])
		w.parse(w.nested[i])
	}
	return w.File, nil
}

// descriptors embeds the user's own types, by whose names an Any refers to its content.
func (w *treeWriter) descriptors() error {
	w.P("var Types = opaque.NewResolver(")
	var sources []*schema.Source
	for _, message := range w.Workload.Schema.Messages {
		holdsAny := slices.ContainsFunc(message.Fields, func(f *schema.Field) bool { return f.Message != nil && f.Message.IsAny() })
		if holdsAny && !slices.Contains(sources, message.Source) {
			sources = append(sources, message.Source)
			set, err := proto.MarshalOptions{Deterministic: true}.Marshal(message.Source.Descriptors())
			if err != nil {
				return err
			}
			w.P("%q,", set)
		}
	}
	w.P(")\n")
	return nil
}

func (w *treeWriter) docType(message *schema.Message) string {
	switch w.forms[message] {
	case asPlain:
		return w.Type(message)
	case asTree:
		return "any"
	default:
		return "doc" + message.Ident.Pascal
	}
}

func (w *treeWriter) model(message *schema.Message) {
	name, goType := message.Ident.Pascal, w.docType(message)
	from, to := "from"+name+"(d, v.(*"+w.Type(message)+"))", "to"+name+"(x.(*"+goType+"))"
	if w.forms[message] == asTree {
		w.needs(message)
		from, to = "format"+name+"(d, v.(*"+w.Type(message)+"))", "parse"+name+"(*x.(*any))"
	}
	w.P("func For%s(d tree.Dialect) codec.Model {\nreturn codec.Model{", name)
	w.P("New: func() any { return new(%s) },", goType)
	if w.forms[message] == asPlain {
		w.P("FromPlain: codec.Same,\nToPlain: codec.Same,")
	} else {
		w.P("FromPlain: codec.Conversion(func(v any) any { return new(%s) }),", from)
		w.P("ToPlain: codec.Conversion(func(x any) any { return new(%s) }),", to)
	}
	if path := w.Workload.Peeks[message]; len(path) > 0 {
		w.P("Read: func(x any) codec.Scalar {")
		w.readDoc(message, path, "*x.(*"+goType+")")
		w.P("},")
	}
	w.P("Untyped: %t,\n}\n}\n", w.forms[message] >= asPartlyTree)
}

// readDoc follows the peek path, and converts only the first tree that it meets.
func (w *treeWriter) readDoc(message *schema.Message, path schema.Path, v string) {
	last := path.Last()
	if w.forms[message] == asTree {
		w.P("part := parse%s(%s)", message.Ident.Pascal, v)
		v = "part"
	}
	for len(path) > 0 && w.forms[message] != asTree && w.forms[message] != asPlain {
		f := path[0]
		v = w.Select(message, f, v)
		if w.isTree(message, f) {
			w.P("var part %s", w.FieldType(f))
			w.parseDocField(message, f, "part", v)
			w.readPlain(w.File, f.Message, path[1:], last, enter(w.File, path, "part"))
			return
		}
		v, message, path = enter(w.File, path, v), f.Message, path[1:]
	}
	w.readPlain(w.File, message, path, last, v)
}

func (w *treeWriter) docElement(f *schema.Field) string {
	if f.Message != nil {
		return w.docType(f.Message)
	}
	return w.ElementType(f)
}

func (w *treeWriter) declare(message *schema.Message) {
	if isAlias(message) {
		f := message.Fields[0]
		w.P("type %s = %s\n", w.docType(message), container(f, "string", w.docElement(f)))
		return
	}
	w.P("type %s struct {", w.docType(message))
	for _, f := range message.Fields {
		goType, omitted := container(f, "string", w.docElement(f)), f.Unset == schema.Omitted
		isTree := w.isTree(message, f)
		switch {
		case isTree && omitted:
			goType = "*any" // msgpack's omitempty would drop an `any` that holds 0 or false
		case isTree:
			goType = "any"
		}
		w.P("%s %s %s", f.Ident.Pascal, goType, tag(f.Key, omitted, f.Quoted && !isTree))
	}
	w.P("}\n")
}

func (w *treeWriter) fromPlain(message *schema.Message) {
	w.P("func from%s(d tree.Dialect, v *%s) (x %s) {", message.Ident.Pascal, w.Type(message), w.docType(message))
	for _, f := range message.Fields {
		from, to := w.Select(message, f, "*v"), w.Select(message, f, "x")
		if w.isTree(message, f) {
			store := to + " = %s"
			if f.Unset == schema.Omitted {
				store = to + " = new(any(%s))"
			}
			w.formatField(message, f, from, func(x string) { w.P(store, x) })
			continue
		}
		c := conversion{from: from, to: to, keyType: "string", elementType: w.docElement(f), element: unchanged, keepEmpty: KeepsEmpty(message, f)}
		if w.forms[f.Message] != asPlain {
			c.element = func(v string) string { return "from" + f.Message.Ident.Pascal + "(d, " + Address(v) + ")" }
		}
		c.key = func(key string) string { return formatKey(f, key) }
		c.write(w.File, f)
	}
	w.P("return x\n}\n")
}

func (w *treeWriter) toPlain(message *schema.Message) {
	w.P("func to%s(x *%s) (v %s) {", message.Ident.Pascal, w.docType(message), w.Type(message))
	for _, f := range message.Fields {
		from, to := w.Select(message, f, "*x"), w.Select(message, f, "v")
		if w.isTree(message, f) {
			w.parseDocField(message, f, to, from)
			continue
		}
		c := conversion{from: from, to: to, keyType: ScalarType(f.MapKey), elementType: w.ElementType(f), element: unchanged, keepEmpty: KeepsEmpty(message, f)}
		if w.forms[f.Message] != asPlain {
			c.element = func(x string) string { return "to" + f.Message.Ident.Pascal + "(" + Address(x) + ")" }
		}
		c.key = func(key string) string { return parseKey(f, key) }
		c.write(w.File, f)
	}
	w.P("return v\n}\n")
}

func (w *treeWriter) parseDocField(message *schema.Message, f *schema.Field, to, from string) {
	if f.Unset == schema.Omitted {
		from = "tree.Content(" + from + ")"
	}
	w.parseField(message, f, to, from)
}

func formatKey(f *schema.Field, key string) string {
	if !f.IsMap() || f.MapKey == protoreflect.StringKind {
		return key
	}
	return "tree.Key(" + key + ")"
}

func parseKey(f *schema.Field, key string) string {
	switch {
	case !f.IsMap() || f.MapKey == protoreflect.StringKind:
		return key
	case f.MapKey == protoreflect.BoolKind:
		return "tree.BoolKey(" + key + ")"
	default:
		return "tree." + exported(ScalarType(f.MapKey)) + "(" + key + ")"
	}
}
