// Package codegen generates the Java that runners/jvm needs for one workload. Each family of libraries gets
// its own model, and a class generated.Bindings that leads its adapter to that model.
package codegen

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"whichwire/internal/schema"
	"whichwire/internal/workload"
)

// fieldsPerMethod keeps a method under the 8,000 bytes beyond which HotSpot never compiles it, and so
// far under the 64 kB that a class file allows.
const fieldsPerMethod = 80

// source is one Java file. It indents by the braces that begin and end its lines.
type source struct {
	text  strings.Builder
	depth int
}

func newSource(pkg string, imports ...string) *source {
	s := &source{}
	s.line("// whichwire wrote this file for one schema.")
	s.line("package %s;", pkg)
	s.line("")
	for _, name := range imports {
		s.line("import %s;", name)
	}
	if len(imports) > 0 {
		s.line("")
	}
	return s
}

func (s *source) line(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		if strings.HasPrefix(line, "}") {
			s.depth--
		}
		if line != "" {
			s.text.WriteString(strings.Repeat("  ", s.depth))
		}
		s.text.WriteString(line + "\n")
		if strings.HasSuffix(line, "{") {
			s.depth++
		}
	}
}

func (s *source) lines(statements []string) {
	for _, statement := range statements {
		s.line("%s", statement)
	}
}

// close ends the class and returns the file.
func (s *source) close() []byte {
	s.line("}")
	return []byte(s.text.String())
}

// spread returns statements that do the work of the given ones, and fit in one method. Where there are
// too many, it writes them into methods of their own, each from a template with %d for its number and
// %s for its body, and returns calls made from the template call.
func (s *source) spread(statements []string, method, call string) []string {
	if len(statements) <= fieldsPerMethod {
		return statements
	}
	var calls []string
	for part := range slices.Chunk(statements, fieldsPerMethod) {
		s.line("\nprivate static "+method, len(calls), strings.Join(part, "\n"))
		calls = append(calls, fmt.Sprintf(call, len(calls)))
	}
	return calls
}

// runnerBindings is the class in which the runner looks for a library's catalog.
const runnerBindings = "Bindings"

func generatedFile(class string) string { return "generated/" + class + ".java" }

func noTraits() []string { return nil }

// newCatalog starts a class whose find method evaluates binding for each of the workload's messages. An
// empty binding leaves the message out.
func newCatalog(w *workload.Workload, class, bindingType string, binding func(*schema.Message) string, traits func() []string, imports ...string) *source {
	s := newSource("generated", append([]string{"java.util.List"}, imports...)...)
	s.line("public final class %s implements whichwire.Catalog<%s> {", class, bindingType)
	s.line("@Override\npublic %s find(String message) {", bindingType)
	s.line("return switch (message) {")
	for _, m := range w.Messages() {
		if expression := binding(m); expression != "" {
			s.line("case %s -> %s;", literal(m.Ident.Pascal), expression)
		}
	}
	s.line("default -> null;\n};\n}")
	var quoted []string
	for _, trait := range traits() {
		quoted = append(quoted, literal(trait))
	}
	s.line("\n@Override\npublic List<String> traits() {\nreturn List.of(%s);\n}", strings.Join(quoted, ", "))
	return s
}

// literal writes any text as a Java string of printable ASCII. Java undoes \u escapes before it reads
// anything else, so quotes, backslashes and line ends must be octal.
func literal(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit > '~':
			_, _ = fmt.Fprintf(&out, `\u%04x`, unit)
		case unit < ' ' || unit == '"' || unit == '\\':
			_, _ = fmt.Fprintf(&out, `\%03o`, unit)
		default:
			out.WriteByte(byte(unit))
		}
	}
	return `"` + out.String() + `"`
}

var boxes = map[string]string{
	"boolean": "Boolean", "byte": "Byte", "short": "Short", "int": "Integer", "long": "Long", "float": "Float", "double": "Double",
}

func boxed(javaType string) string {
	if box, ok := boxes[javaType]; ok {
		return box
	}
	return javaType
}
