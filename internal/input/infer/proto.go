package infer

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// The names of the inferred root, and of the elements of a top-level array. They don't depend on the
// file's name, so the same data always gives the same schema and shares its builds.
const (
	Package = "inferred"
	Root    = "Root"
	Item    = "Item"
)

// GuessMark is the comment on a field that was null or empty in every sample.
const GuessMark = "the sample doesn't show this type"

// Names are the user's own, in place of Package and Root. Either may be empty.
type Names struct{ Package, Root string }

func (n Names) file(w *writer) string {
	return "syntax = \"proto3\";\n\npackage " + cmp.Or(n.Package, Package) + ";\n" + strings.Join(w.messages, "")
}

// Proto returns the text of a .proto whose Root holds the tree, and the number of its fields. Where the
// members alone pass schema.MaxTotalFields, it returns their number and doesn't spend time on a text.
func Proto(tree *input.Node, names Names) (text string, fields int) {
	var root slot
	root.observe(*tree)
	findMaps(&root)
	newSharer().visit(&root, nil)
	if members := countMembers(&root, map[*shape]bool{}); members > schema.MaxTotalFields {
		return "", members
	}

	w := writer{objects: map[*shape]string{}, helpers: map[string]string{}, first: names.Root}
	if root.arrays == 0 {
		w.whole(&root, cmp.Or(names.Root, Root), Root)
		return names.file(&w), w.fields
	}
	at, name := w.reserve(cmp.Or(names.Root, Root))
	element := w.element(root.element, Item)
	w.define(at, name, schema.WrapperDirective, "repeated "+element+" items = 1;")
	if isScalar(element) { // a record must be a message
		w.helper(Item, schema.WrapperDirective, element+" value = 1;")
	}
	return names.file(&w), w.fields
}

func countMembers(at *slot, seen map[*shape]bool) (count int) {
	for _, level := range at.chain() {
		o := level.object()
		if o == nil || seen[o] {
			continue
		}
		seen[o] = true
		if o.values == nil {
			count += len(o.order)
		}
		for _, child := range o.children() {
			count += countMembers(child, seen)
		}
	}
	return count
}

type writer struct {
	names    schema.Namer
	messages []string
	fields   int
	objects  map[*shape]string
	// helpers maps the body of a wrapper or a mixed message to its name, so that each is written once.
	helpers map[string]string
	// owner is the root being written, where there are several, and owners the first to use each name.
	owner  string
	owners map[string]string
	// first, if it is set, is the exact name of the first message.
	first string
}

func isScalar(protoType string) bool { return protoType[0] >= 'a' }

// reserve keeps a message's name and its place in the file, ahead of the types that it uses.
func (w *writer) reserve(hint string) (int, string) {
	if w.owner != "" {
		name := strings.Join(schema.Words(hint, "entry"), "")
		if w.owners[name] == "" {
			w.owners[name] = w.owner
		} else if w.owners[name] != w.owner && hint != w.owner {
			hint = w.owner + " " + hint // which says more than a number would
		}
	}
	w.messages = append(w.messages, "")
	name := w.names.Take(hint, "entry").Pascal
	if len(w.messages) == 1 && w.first != "" {
		name = w.first
	}
	return len(w.messages) - 1, name
}

func (w *writer) define(at int, name, directive string, lines ...string) {
	w.fields += len(lines)
	var text strings.Builder
	if directive != "" {
		text.WriteString("\n// " + directive)
	}
	text.WriteString("\nmessage " + name + " {\n")
	for _, line := range lines {
		text.WriteString("  " + line + "\n")
	}
	w.messages[at] = text.String() + "}\n"
}

func (w *writer) helper(hint, directive string, lines ...string) string {
	body := strings.Join(lines, "\n")
	if w.helpers[body] == "" {
		at, name := w.reserve(hint)
		w.helpers[body] = name
		w.define(at, name, directive, lines...)
	}
	return w.helpers[body]
}

func (w *writer) object(o *shape, hint string) string {
	if name := w.objects[o]; name != "" {
		return name
	}
	at, name := w.reserve(hint)
	w.objects[o] = name
	if o.values != nil {
		w.define(at, name, schema.WrapperDirective, w.mapOf(o, hint)+" entries = 1;")
		return name
	}
	var lines []string
	idents := fieldNames(o, &schema.Namer{}, func(key string) bool { return o.members[key] != nil })
	for i, key := range o.order {
		member := o.members[key]
		lines = append(lines, fieldLines(w.field(member, o.count-member.total(), key), key, idents[key], i+1, member)...)
	}
	w.define(at, name, "", lines...)
	return name
}

// fieldLines declares one field, with the comments that it needs.
func fieldLines(labelledType, key string, ident schema.Ident, number int, member *slot) (lines []string) {
	option := ""
	if !fitsJSONName(key) {
		lines = append(lines, "// "+schema.KeyDirective+" "+strconv.QuoteToASCII(key))
	} else if key != ident.Camel {
		option = " [json_name = " + schema.QuoteProto(key) + "]"
	}
	line := fmt.Sprintf("%s %s = %d%s;", labelledType, ident.Snake, number, option)
	if member.kinds() == 0 || member.arrays > 0 && member.element.kinds() == 0 && !isMixed(member) {
		line += " // " + GuessMark
	}
	return append(lines, line)
}

// fieldNames keeps each field's name apart from every other member's key, since ProtoJSON takes a field
// by either. A key that is a fit name already has first choice.
func fieldNames(o *shape, names *schema.Namer, isKey func(string) bool) map[string]schema.Ident {
	idents := make(map[string]schema.Ident, len(o.order))
	for _, exact := range []bool{true, false} {
		for _, key := range o.order {
			if exact != (strings.Join(schema.Words(key, "field"), "_") == key) {
				continue
			}
			ident := names.Take(key, "field")
			for ident.Snake != key && isKey(ident.Snake) || !fitsJSONName(key) && isKey(ident.Camel) {
				ident = names.Take(key, "field")
			}
			idents[key] = ident
		}
	}
	return idents
}

// fitsJSONName is false for the keys that protoc refuses, or takes for an extension.
func fitsJSONName(key string) bool {
	return key != "" && !strings.Contains(key, "\x00") && !strings.HasPrefix(key, "[")
}

func isMixed(s *slot) bool { return bits.OnesCount(s.kinds()) > 1 || len(s.numberTypes()) > 1 }

// field returns a member's label and type. A repeated field has only one way to hold nothing, so a list
// or map that is both empty and missing needs a message around it.
func (w *writer) field(s *slot, absent int, key string) string {
	missing := absent+s.nulls > 0
	o := s.object()
	switch {
	case isMixed(s):
	case s.arrays > 0 && (!missing || s.emptyArrays == 0):
		return "repeated " + w.element(s.element, singular(key))
	case o != nil && o.values != nil && (!missing || s.emptyObjects == 0):
		return w.mapOf(o, key)
	}
	value := w.value(s, key)
	if (missing || s.optional) && isScalar(value) {
		return "optional " + value
	}
	return value
}

func (w *writer) mapOf(o *shape, key string) string {
	return "map<string, " + w.element(o.values, singular(key)) + ">"
}

// element returns the type of a list's elements or a map's values, which can't be null by themselves.
func (w *writer) element(s *slot, hint string) string {
	value := w.value(s, hint)
	if s.nulls == 0 || isMixed(s) {
		return value
	}
	label := ""
	if isScalar(value) {
		label = "optional "
	}
	return w.helper("nullable "+value, schema.WrapperDirective, label+value+" value = 1;")
}

// value returns the one type that holds everything in the slot but null.
func (w *writer) value(s *slot, hint string) string {
	var types, names []string
	add := func(protoType, name string) { types, names = append(types, protoType), append(names, name) }
	for _, number := range s.numberTypes() {
		if s.willGrow(hint) {
			number = strings.Replace(number, "32", "64", 1)
		}
		add(number, number)
	}
	if s.bools > 0 {
		add("bool", "bool")
	}
	if s.strings > 0 || s.kinds() == 0 {
		add("string", "string")
	}
	if s.arrays > 0 {
		element := w.element(s.element, singular(hint))
		add(w.helper(element+" list", schema.WrapperDirective, "repeated "+element+" items = 1;"), "list")
	}
	if o := s.object(); o != nil {
		add(w.object(o, hint), "object")
	}
	if len(types) == 1 {
		return types[0]
	}
	lines := []string{"oneof kind {"}
	for i := range types {
		lines = append(lines, fmt.Sprintf("  %s as_%s = %d;", types[i], names[i], i+1))
	}
	return w.helper(hint+" mixed", schema.MixedDirective, append(lines, "}")...)
}

// singular names the elements of a list after its key. A wrong guess costs only a type's name.
func singular(key string) string {
	switch {
	case strings.HasSuffix(key, "ies") && len(key) > 4:
		return strings.TrimSuffix(key, "ies") + "y"
	case strings.HasSuffix(key, "sses") || strings.HasSuffix(key, "uses"):
		return strings.TrimSuffix(key, "es")
	case strings.HasSuffix(key, "s") && !strings.HasSuffix(key, "ss") && !strings.HasSuffix(key, "us") && len(key) > 2:
		return strings.TrimSuffix(key, "s")
	default:
		return key
	}
}
