package infer

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/schema"
	"whichwire/internal/schema/evolve"
)

// Extension finds the members that samples have and an existing schema lacks, and appends them to it.
// Whether the other members still fit their fields is for bind to say.
type Extension struct {
	model *schema.Schema
	// missing sums up, for each message, the members that it has no field for.
	missing map[*schema.Message]*shape
	keys    map[*schema.Message]map[string]*schema.Field
	// origins says which samples first had each missing member.
	origins map[*slot]*Samples
	w       writer
	// rootFile is what the root file gains.
	rootFile strings.Builder

	// Appended names the new fields of existing messages, once Source has run.
	Appended []protoreflect.FullName
}

// Extend starts from a schema.
func Extend(model *schema.Schema) *Extension {
	e := &Extension{model: model, missing: map[*schema.Message]*shape{}, keys: map[*schema.Message]map[string]*schema.Field{}}
	e.origins = map[*slot]*Samples{}
	for file := range model.Source.Files() {
		if !strings.HasPrefix(file.Path(), "google/protobuf/") {
			takeTypeNames(&e.w.names, file)
			for i := range file.Services().Len() {
				e.w.names.Take(string(file.Services().Get(i).Name()), "entry")
			}
		}
	}
	return e
}

type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
}

func takeTypeNames(names *schema.Namer, in scope) {
	for i := range in.Enums().Len() {
		names.Take(string(in.Enums().Get(i).Name()), "entry")
	}
	for i := range in.Messages().Len() {
		names.Take(string(in.Messages().Get(i).Name()), "entry")
		takeTypeNames(names, in.Messages().Get(i))
	}
}

// fieldFor takes user_name for userName too, as ProtoJSON does.
func (e *Extension) fieldFor(m *schema.Message, key string) *schema.Field {
	if e.keys[m] == nil {
		e.keys[m] = map[string]*schema.Field{}
		for _, f := range m.Fields {
			if name := string(f.Desc.Name()); strings.Contains(name, "_") && strings.EqualFold(f.Key, strings.ReplaceAll(name, "_", "")) {
				e.keys[m][name] = f
			}
		}
		for _, f := range m.Fields {
			e.keys[m][f.Key] = f
		}
	}
	return e.keys[m][key]
}

// Knows reports whether the record m has a field for any member of an object, or of an array's objects.
func (e *Extension) Knows(m *schema.Message, node *input.Node) bool {
	for _, item := range node.All() {
		if node.Kind == input.Array && e.Knows(m, &item) || node.Kind == input.Object && e.fieldFor(m, item.Key) != nil {
			return true
		}
	}
	return false
}

// Observe takes in one value of m. It refuses a new key that from.IsData picks, which mustn't become a name.
func (e *Extension) Observe(m *schema.Message, node *input.Node, from *Samples) error {
	if m.Shape != schema.Record {
		for _, f := range m.Fields {
			if err := e.observeField(f, node, from); err != nil {
				return err
			}
		}
		return nil
	}
	if node.Kind != input.Object {
		return nil
	}
	if e.missing[m] == nil {
		e.missing[m] = &shape{members: map[string]*slot{}}
	}
	missing := e.missing[m]
	missing.count++
	for _, member := range node.All() {
		if f := e.fieldFor(m, member.Key); f != nil {
			if err := e.observeField(f, &member, from); err != nil {
				return err
			}
			continue
		}
		if missing.members[member.Key] == nil {
			if from.IsData(member.Key) || len(m.Fields)+len(missing.order) >= schema.MaxFields {
				return fmt.Errorf("%s is a message, but its keys are now data, as a map's are; make it a map", m.Desc.Name())
			}
			missing.members[member.Key], missing.order = &slot{}, append(missing.order, member.Key)
			e.origins[missing.members[member.Key]] = from
		}
		missing.members[member.Key].observe(member)
	}
	return nil
}

func (e *Extension) observeField(f *schema.Field, node *input.Node, from *Samples) error {
	switch {
	case f.Message == nil || f.Message.WellKnown:
	case f.Singular():
		return e.Observe(f.Message, node, from)
	case f.List && node.Kind == input.Array, f.IsMap() && node.Kind == input.Object:
		for _, item := range node.All() {
			if err := e.Observe(f.Message, &item, from); err != nil {
				return err
			}
		}
	}
	return nil
}

// ListOf returns the message that stands for a top-level array of m, and adds one if there is none.
func (e *Extension) ListOf(m *schema.Message) protoreflect.FullName {
	for _, list := range e.model.Messages {
		if list.Shape == schema.Wrapper && list.Fields[0].List && list.Fields[0].Message == m {
			return list.Desc.FullName()
		}
	}
	return e.inRootFile(func() string {
		return e.w.helper(string(m.Desc.Name())+" list", schema.WrapperDirective, "repeated ."+string(m.Desc.FullName())+" items = 1;")
	})
}

// Add gives samples a new message of their own, and returns its name.
func (e *Extension) Add(s *Samples) protoreflect.FullName {
	s.hideKeys(&s.root, s.Element)
	findMaps(&s.root)
	(&sharer{map[*shape]bool{}, map[string][]*shape{}}).visitBelow(&s.root)
	return e.inRootFile(func() string { return e.w.root(s) })
}

func (e *Extension) inRootFile(declare func() string) protoreflect.FullName {
	e.startFile()
	name := declare()
	e.rootFile.WriteString(strings.Join(e.w.messages, ""))
	return e.model.Source.File.Package().Append(protoreflect.Name(name))
}

// startFile forgets the messages written so far, which another file may not see.
func (e *Extension) startFile() {
	e.w.messages, e.w.objects, e.w.helpers = nil, map[*shape]string{}, map[string]string{}
}

// Source compiles the schema with all that it has gained.
func (e *Extension) Source() (*schema.Source, error) {
	source := e.model.Source
	texts, err := source.Folder()
	if err != nil {
		return nil, err
	}
	for file := range source.Files() {
		e.startFile()
		additions := evolve.Additions{Fields: map[protoreflect.FullName][]string{}}
		for _, m := range e.model.Messages {
			if missing := e.missing[m]; missing != nil && len(missing.order) > 0 && m.Desc.ParentFile() == file {
				additions.Fields[m.Desc.FullName()] = e.newFields(m, missing)
			}
		}
		if additions.Messages = strings.Join(e.w.messages, ""); file == source.File {
			additions.Messages += e.rootFile.String()
		}
		if len(additions.Fields) == 0 && additions.Messages == "" {
			continue
		}
		if texts[file.Path()], err = evolve.Proto(file, texts[file.Path()], additions); err != nil {
			return nil, err
		}
	}
	return source.Recompile(texts)
}

func (e *Extension) newFields(m *schema.Message, missing *shape) (lines []string) {
	var names schema.Namer
	for _, name := range namesIn(m.Desc) {
		names.Take(string(name), "field")
	}
	idents := fieldNames(missing, &names, func(key string) bool { return missing.members[key] != nil || e.fieldFor(m, key) != nil })
	sharing, nextNumber := sharer{map[*shape]bool{}, map[string][]*shape{}}, evolve.FreeNumbers(m.Desc)
	for _, key := range missing.order {
		e.origins[missing.members[key]].hideKeys(missing.members[key], key)
		findMaps(missing.members[key])
		sharing.visit(missing.members[key], nil)
	}
	for _, key := range missing.order {
		member := missing.members[key]
		labelled := e.w.field(member, missing.count-member.total(), key)
		if !strings.Contains(labelled, " ") && isScalar(labelled) {
			labelled = "optional " + labelled // what was written before has no such member, which isn't a zero
		}
		lines = append(lines, fieldLines(labelled, key, idents[key], nextNumber(), member)...)
		e.Appended = append(e.Appended, m.Desc.FullName().Append(protoreflect.Name(idents[key].Snake)))
	}
	return lines
}

// namesIn lists the names that a new field of the message can't have.
func namesIn(m protoreflect.MessageDescriptor) (names []protoreflect.Name) {
	for i := range m.Fields().Len() {
		names = append(names, m.Fields().Get(i).Name())
	}
	for i := range m.Oneofs().Len() {
		if oneof := m.Oneofs().Get(i); !oneof.IsSynthetic() {
			names = append(names, oneof.Name())
		}
	}
	for i := range m.ReservedNames().Len() {
		names = append(names, m.ReservedNames().Get(i))
	}
	return names
}
