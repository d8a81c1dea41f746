package codegen

import (
	"fmt"
	"strings"
)

func (t table) generate(scrambles bool) []byte {
	s := newSource("generated", "com.google.flatbuffers.FlatBufferBuilder", "whichwire.flatbuffers.Fields")
	s.line("final class %sT {", t.name)
	for _, c := range t.columns {
		s.line("%s %s;", c.plainType(), c.Camel)
	}
	t.unpack(s, scrambles)
	t.pack(s)
	t.visit(s)
	return s.close()
}

func (c column) plainType() string {
	switch {
	case c.vector:
		return c.java + "[]"
	case c.optional:
		return boxed(c.java)
	default:
		return c.java
	}
}

func (e element) nested() bool { return e.kind == structElement || e.kind == tableElement }

// read is the accessor call for a singular field.
func (c column) read() string {
	if c.kind == bytesElement {
		return "view." + c.Camel + "AsByteBuffer()"
	}
	return "view." + c.Camel + "()"
}

func (e element) unpacked(accessor string) string {
	switch {
	case e.nested():
		return e.java + ".unpack(" + accessor + ")"
	case e.kind == bytesElement:
		return "Fields.copy(" + accessor + ")"
	default:
		return accessor
	}
}

func (t table) unpack(s *source, scrambles bool) {
	var statements []string
	for _, c := range t.columns {
		target := "plain." + c.Camel
		switch {
		case c.vector:
			scramble := ""
			if c.sorted && scrambles {
				scramble = "Fields.scramble(" + target + ");\n"
			}
			statements = append(statements, fmt.Sprintf(
				"if (view.%sLength() > 0) {\n%s = new %s[view.%[1]sLength()];\nfor (int i = 0; i < %[2]s.length; i++) {\n%[2]s[i] = %[4]s;\n}\n%s}",
				c.Camel, target, c.java, c.unpacked("view."+c.Camel+"(i)"), scramble))
		case c.optional && c.kind == scalarElement:
			statements = append(statements, fmt.Sprintf("%s = view.has%s() ? %s : null;", target, c.Pascal, c.read()))
		default:
			statements = append(statements, target+" = "+c.unpacked(c.read())+";")
		}
	}
	statements = s.spread(statements, "void unpack%d(model."+t.name+" view, "+t.name+"T plain) {\n%s\n}", "unpack%d(view, plain);")
	s.line("\nstatic %sT unpack(model.%[1]s view) {\nif (view == null) {\nreturn null;\n}\nvar plain = new %[1]sT();", t.name)
	s.lines(statements)
	s.line("return plain;\n}")
}

// packed writes a value that lives outside its table, or a struct, and evaluates to its offset.
func (e element) packed(value string) string {
	switch e.kind {
	case stringElement:
		return "builder.createString(" + value + ")"
	case bytesElement:
		return "builder.createByteVector(" + value + ")"
	default:
		return e.java + ".pack(builder, " + value + ")"
	}
}

func (t table) pack(s *source) {
	// Methods can't share local variables, so a table too wide for one keeps its offsets in an array.
	wide := len(t.columns) > fieldsPerMethod
	var children, adds []string
	for _, c := range t.columns {
		value := "plain." + c.Camel
		add := fmt.Sprintf("model.%s.add%s(builder, ", t.name, c.Pascal)
		switch {
		case c.kind == scalarElement && !c.vector:
			adds = append(adds, c.addScalar(add+value+");", value))
		case c.kind == structElement && !c.vector:
			adds = append(adds, add+c.packed(value)+");")
		default:
			offset, declaration := c.Camel+"Offset", "int "
			if wide {
				offset, declaration = fmt.Sprintf("offsets[%d]", len(children)), ""
			}
			write := c.packed(value)
			if c.vector {
				write = "pack" + c.Pascal + "Vector(builder, " + value + ")"
				t.packVector(s, c)
			}
			children = append(children, fmt.Sprintf("%s%s = %s == null ? 0 : %s;", declaration, offset, value, write))
			adds = append(adds, add+offset+");")
		}
	}
	rest := "(FlatBufferBuilder builder, " + t.name + "T plain, int[] offsets) {\n%s\n}"
	offsets := len(children)
	children = s.spread(children, "void packChildren%d"+rest, "packChildren%d(builder, plain, offsets);")
	adds = s.spread(adds, "void addFields%d"+rest, "addFields%d(builder, plain, offsets);")
	s.line("\nstatic int pack(FlatBufferBuilder builder, %sT plain) {", t.name)
	if wide {
		s.line("int[] offsets = new int[%d];", offsets)
	}
	s.lines(children)
	s.line("model.%s.start%[1]s(builder);", t.name)
	s.lines(adds)
	s.line("return model.%s.end%[1]s(builder);\n}", t.name)
}

// addScalar guards the statement add where the builder would drop a value as equal to the default:
// an optional zero, or a negative zero.
func (c column) addScalar(add, value string) string {
	forced := "builder.forceDefaults(true);\n" + add + "\nbuilder.forceDefaults(false);"
	switch {
	case c.optional:
		return "if (" + value + " != null) {\n" + forced + "\n}"
	case c.java == "float" || c.java == "double":
		return "if (Double.doubleToRawLongBits(" + value + ") != 0) {\n" + forced + "\n}"
	default:
		return add
	}
}

func (t table) packVector(s *source, c column) {
	s.line("\nprivate static int pack%sVector(FlatBufferBuilder builder, %s[] items) {", c.Pascal, c.java)
	switch c.kind {
	case scalarElement:
		s.line("return model.%s.create%sVector(builder, items);", t.name, c.Pascal)
	case structElement:
		s.line("model.%s.start%sVector(builder, items.length);", t.name, c.Pascal)
		s.line("for (int i = items.length - 1; i >= 0; i--) {\n%s;\n}\nreturn builder.endVector();", c.packed("items[i]"))
	default:
		s.line("int[] offsets = new int[items.length];")
		s.line("for (int i = 0; i < items.length; i++) {\noffsets[i] = %s;\n}", c.packed("items[i]"))
		if c.sorted {
			s.line("return builder.createSortedVectorOfTables(new model.%s(), offsets);", strings.TrimSuffix(c.java, "T"))
		} else {
			s.line("return model.%s.create%sVector(builder, offsets);", t.name, c.Pascal)
		}
	}
	s.line("}")
}

func (e element) visited(accessor string) string {
	if e.nested() {
		return e.java + ".visit(" + accessor + ")"
	}
	return "Fields.visit(" + accessor + ")"
}

func (t table) visit(s *source) {
	var statements []string
	for _, c := range t.columns {
		if !c.vector {
			statements = append(statements, "sum += "+c.visited(c.read())+";")
			continue
		}
		statements = append(statements, fmt.Sprintf(
			"var %sVector = view.%[1]sVector();\nfor (int i = 0, n = %[1]sVector == null ? 0 : %[1]sVector.length(); i < n; i++) {\nsum += %s;\n}",
			c.Camel, c.visited(c.Camel+"Vector.get(i)")))
	}
	statements = s.spread(statements, "long visit%d(model."+t.name+" view) {\nlong sum = 0;\n%s\nreturn sum;\n}", "sum += visit%d(view);")
	s.line("\nstatic long visit(model.%s view) {\nif (view == null) {\nreturn 0;\n}\nlong sum = 0;", t.name)
	s.lines(statements)
	s.line("return sum;\n}")
}
