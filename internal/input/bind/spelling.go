package bind

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/results"
	"whichwire/internal/schema"
)

// respelled warns that a field keeps its value but not its spelling, which changes the size of the JSON.
// how reads on from the field's name, and quotes no value.
func (s *Sampler) respelled(f *schema.Field, how string) {
	const code = "respelled"
	if !s.watchesSpelling(f) {
		return
	}
	s.warned[subject{code, f}] = true
	name := "the data"
	if f != nil {
		name = fieldName(f)
	}
	s.warnings = append(s.warnings, results.Warning{Code: code, Message: name + " " + how})
}

// watchesSpelling is false where checking a value's spelling could add no warning.
func (s *Sampler) watchesSpelling(f *schema.Field) bool {
	return s != nil && s.typed && !s.warned[subject{"respelled", f}]
}

// isPlainInteger reports whether a whole number is spelled as it would be printed.
func isPlainInteger(text string) bool {
	return text == "0" || !strings.ContainsAny(text, ".eE+") && !strings.HasPrefix(strings.TrimPrefix(text, "-"), "0")
}

// isPlainTimestamp reports whether valid RFC 3339 text is in UTC, with the fewest of 0, 3, 6 or 9 decimals.
func isPlainTimestamp(text string) bool {
	fraction, inUTC := strings.CutSuffix(text[min(len(text), len("2006-01-02T15:04:05")):], "Z")
	decimals, pointed := strings.CutPrefix(fraction, ".")
	return inUTC && (fraction == "" || pointed && len(decimals)%3 == 0 && len(decimals) <= 9 && !strings.HasSuffix(decimals, "000"))
}

// spelledAsProtoJSON reports whether written is how ProtoJSON spells the message, the order of keys aside.
func spelledAsProtoJSON(written []byte, message proto.Message, source *schema.Source) bool {
	canonical, err := protojson.MarshalOptions{Resolver: source.Types}.Marshal(message)
	return err == nil && (bytes.Equal(written, canonical) || reflect.DeepEqual(treeOf(written), treeOf(canonical)))
}

func treeOf(text []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // ProtoJSON has read or written this text
	return tree
}

// extensionAdvice says how to measure the extension of m that a key such as "[pkg.name]" names. It is
// empty for any other key.
func extensionAdvice(m *schema.Message, key string) string {
	name, bracketed := strings.CutPrefix(key, "[")
	extension, err := m.Source.Types.FindExtensionByName(protoreflect.FullName(strings.TrimSuffix(name, "]")))
	if !bracketed || err != nil || extension.TypeDescriptor().ContainingMessage().FullName() != m.Desc.FullName() {
		return ""
	}
	desc := extension.TypeDescriptor()
	label, typeName := desc.Cardinality().String()+" ", desc.Kind().String()
	if m.Desc.Syntax() == protoreflect.Editions && !desc.IsList() {
		label = ""
	}
	if desc.Message() != nil {
		typeName = string(desc.Message().FullName())
	} else if desc.Enum() != nil {
		typeName = string(desc.Enum().FullName())
	}
	return fmt.Sprintf("%q is an extension of %s, and extensions aren't measured; a field has the same bytes, so in a copy of the .proto "+
		"remove the extension, take %d out of the extensions range, and declare this field in %[2]s:\n  // %[4]s %[1]q\n  %[5]s%s %s = %[3]d;",
		key, m.Desc.Name(), desc.Number(), schema.KeyDirective, label, typeName, desc.Name())
}
