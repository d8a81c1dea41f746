package evolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// Extend returns the file with the fields, enum values and types that it lacks of the schema. root is
// the message that its root_type stands for, or nil to go by names. appended names the .proto's new
// fields, which never take the slot of an older one. The notes say where the two files disagree.
func (f *FBS) Extend(s *schema.Schema, root *schema.Message, appended []protoreflect.FullName) (text string, notes []string) {
	m := f.match(s, root, appended)
	m.declareTheRest()
	for _, d := range f.declarations {
		if wanted := m.paired[d]; wanted != nil && d.kind == "enum" {
			m.extendEnum(d, wanted)
		} else if wanted != nil {
			m.extendTable(d, wanted)
		}
	}
	return m.apply(), m.notes
}

// match pairs the file's types with the schema's.
func (f *FBS) match(s *schema.Schema, root *schema.Message, appended []protoreflect.FullName) *merger {
	m := &merger{
		kept: f, wanted: ReadFBS(s.FBS(s.Messages[0])), edits: edits{text: f.text},
		names: map[string]string{}, paired: map[*declaration]*declaration{}, isNew: map[[2]string]bool{},
	}
	for _, name := range appended {
		message := s.Find(name.Parent())
		at := slices.IndexFunc(message.Fields, func(f *schema.Field) bool { return f.Desc.FullName() == name })
		m.isNew[[2]string{message.Ident.Pascal, message.Fields[at].Ident.Snake}] = true
	}
	if root != nil {
		m.pair(root.Ident.Pascal, f.Root)
	}
	for _, d := range m.wanted.declarations {
		if m.names[d.name] == "" {
			m.pair(d.name, d.name)
		}
	}
	return m
}

type merger struct {
	kept, wanted *FBS
	edits
	// names leads from a wanted type to its name in the file, and paired from the file's types to the wanted.
	names  map[string]string
	paired map[*declaration]*declaration
	isNew  map[[2]string]bool
	notes  []string
}

// pair follows two types through their fields, since the user may have renamed either.
func (m *merger) pair(wantedName, keptName string) {
	wanted, kept := m.wanted.byName[wantedName], m.kept.byName[keptName]
	if wanted == nil || kept == nil || wanted.kind != kept.kind || m.paired[kept] != nil {
		return
	}
	if m.paired[kept] = wanted; m.names[wantedName] == "" {
		m.names[wantedName] = keptName
	}
	for i, at := range m.slots(kept, wanted) {
		if at >= 0 {
			m.pair(wanted.members[i].typeName, kept.members[at].typeName)
		}
	}
}

// slots gives the place of each wanted member in the file, or -1. One that is in neither under the
// other's name, at the same place and of the same type, has been renamed.
func (m *merger) slots(kept, wanted *declaration) (slots []int) {
	places, isWanted := map[string]int{}, map[string]bool{}
	for i, member := range kept.members {
		places[member.name] = i
	}
	for _, member := range wanted.members {
		isWanted[member.name] = true
	}
	for i, member := range wanted.members {
		at, found := places[member.name]
		switch {
		case found:
		case i < len(kept.members) && !isWanted[kept.members[i].name] && !m.isNew[[2]string{wanted.name, member.name}] &&
			(member.spelling == kept.members[i].spelling || m.wanted.byName[member.typeName] != nil && m.kept.byName[kept.members[i].typeName] != nil):
			at = i
		default:
			at = -1
		}
		slots = append(slots, at)
	}
	return slots
}

func (m *merger) declareTheRest() {
	var missing []*declaration
	for _, d := range m.wanted.declarations {
		if m.names[d.name] != "" {
			continue
		}
		name := d.name
		for n := 2; m.kept.byName[name] != nil || name != d.name && m.wanted.byName[name] != nil; n++ {
			name = d.name + strconv.Itoa(n)
		}
		m.names[d.name], missing = name, append(missing, d)
	}
	var tables strings.Builder
	for _, d := range missing {
		header := d.kind + " " + m.names[d.name]
		if d.kind == "enum" {
			header += " : " + d.storage
		}
		text := header + " {\n"
		for _, member := range d.members {
			text += "  " + m.line(d, member) + "\n"
		}
		if d.kind == "table" {
			tables.WriteString("\n" + text + "}\n")
		} else { // flatc must know an enum or a struct before its first use
			m.insert(m.kept.headerEnd, "\n\n"+text+"}")
		}
	}
	m.endFile(tables.String())
}

// spelling is a wanted field's type, under the file's name for it.
func (m *merger) spelling(field member) string {
	if name := m.names[field.typeName]; name != "" {
		return strings.Replace(field.spelling, field.typeName, name, 1)
	}
	return field.spelling
}

func (m *merger) line(d *declaration, wanted member) string {
	if d.kind == "enum" {
		return wanted.name + " = " + wanted.spelling + ","
	}
	return wanted.name + ":" + m.spelling(wanted) + wanted.attributes + ";"
}

func (m *merger) extendTable(kept, wanted *declaration) {
	lastID := -1
	for _, field := range kept.members {
		lastID = max(lastID, field.id())
	}
	var lines []string
	moved := false
	for i, at := range m.slots(kept, wanted) {
		field := wanted.members[i]
		if at < 0 {
			if at = len(kept.members) + len(lines); lastID >= 0 {
				field.attributes = fmt.Sprintf(" (id: %d)", lastID+1+len(lines))
			}
			lines = append(lines, m.line(wanted, field))
		} else if old := kept.members[at]; old.spelling != m.spelling(field) {
			m.notes = append(m.notes, fmt.Sprintf("%s.%s stays %s, though the .proto now implies %s; FlatBuffers can't change a type in place",
				kept.name, old.name, old.spelling, m.spelling(field)))
		}
		moved = moved || at != i
	}
	if moved {
		m.notes = append(m.notes, kept.name+" keeps its slots, which are no longer in the order of the .proto's fields, "+
			"so `encode` and `decode` don't fit this file")
	}
	m.endBlock(kept.brace, lines)
}

func (m *merger) extendEnum(kept, wanted *declaration) {
	var lines []string
	for _, value := range wanted.members {
		if !slices.ContainsFunc(kept.members, func(old member) bool { return old.name == value.name || old.spelling == value.spelling }) {
			lines = append(lines, m.line(wanted, value))
		}
	}
	if len(lines) > 0 && !strings.ContainsAny(m.kept.text[kept.end-1:kept.end], ",{") {
		m.insert(kept.end, ",")
	}
	if len(lines) > 0 && kept.storage != wanted.storage {
		m.notes = append(m.notes, fmt.Sprintf("%s stays %s, though the .proto now implies %s", kept.name, kept.storage, wanted.storage))
	}
	m.endBlock(kept.brace, lines)
}
