package infer

import (
	"fmt"
	"slices"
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
	// declared holds what a document says of each missing member, and followed the messages that it has reached.
	declared map[*slot]*Declared
	followed map[declaration]bool
	lock     evolve.Lock
	// w starts on the root file.
	w writer

	// Appended names the new fields of existing messages, once Source has run.
	Appended []protoreflect.FullName
}

type declaration struct {
	message *schema.Message
	as      *Declared
}

// Extend starts from a schema, and from the numbers that it has ever used.
func Extend(model *schema.Schema, lock evolve.Lock) *Extension {
	e := &Extension{
		model: model, lock: lock, missing: map[*schema.Message]*shape{}, keys: map[*schema.Message]map[string]*schema.Field{},
		origins: map[*slot]*Samples{}, declared: map[*slot]*Declared{}, followed: map[declaration]bool{},
	}
	e.startFile()
	for name := range lock { // a message that was deleted keeps its name, or a new one would start its numbers again
		if model.Find(e.inPackage(name)) == nil {
			e.w.names.Take(name, "entry")
		}
	}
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

// Known counts the members of an object, or of an array's objects, that the record m has a field for.
func (e *Extension) Known(m *schema.Message, node *input.Node) (count int) {
	for _, item := range node.All() {
		if node.Kind == input.Array {
			count += e.Known(m, &item)
		} else if m != nil && e.fieldFor(m, item.Key) != nil {
			count++
		}
	}
	return count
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
	missing := e.missingFrom(m)
	missing.count++
	for _, member := range node.All() {
		if f := e.fieldFor(m, member.Key); f != nil {
			if err := e.observeField(f, &member, from); err != nil {
				return err
			}
			continue
		}
		isFull := len(m.Fields)+len(missing.order) >= schema.MaxFields
		if missing.members[member.Key] == nil && (isFull || from.IsData(member.Key)) {
			return fmt.Errorf("%s is a message, but its keys are now data, as a map's are; make it a map", m.Desc.Name())
		}
		e.missingMember(m, member.Key, from).observe(member)
	}
	return nil
}

func (e *Extension) missingFrom(m *schema.Message) *shape {
	if e.missing[m] == nil {
		e.missing[m] = &shape{members: map[string]*slot{}}
	}
	return e.missing[m]
}

func (e *Extension) missingMember(m *schema.Message, key string, from *Samples) *slot {
	missing := e.missingFrom(m)
	if missing.members[key] == nil {
		missing.members[key] = &slot{}
		missing.order = append(missing.order, key)
		e.origins[missing.members[key]] = from
	}
	return missing.members[key]
}

// Declare takes in the properties that a document declares for a value of m, which may be nil.
func (e *Extension) Declare(m *schema.Message, d *Declared, from *Samples) {
	if m == nil || d == nil || m.WellKnown || e.followed[declaration{m, d}] {
		return
	}
	e.followed[declaration{m, d}] = true
	follow := func(f *schema.Field, d *Declared) {
		if d != nil && !f.Singular() {
			d = d.Of
		}
		e.Declare(f.Message, d, from)
	}
	if m.Shape != schema.Record {
		for _, f := range m.Fields {
			follow(f, d)
		}
		return
	}
	for _, p := range d.Properties {
		if f := e.fieldFor(m, p.Key); f != nil {
			follow(f, p.Declared)
		} else {
			e.declared[e.missingMember(m, p.Key, from)] = p.Declared
		}
	}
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
	return e.inPackage(e.w.helper(string(m.Desc.Name())+" list", schema.WrapperDirective, "repeated ."+string(m.Desc.FullName())+" items = 1;"))
}

// Add gives samples a new message of their own, and returns its name.
func (e *Extension) Add(s *Samples) protoreflect.FullName {
	s.settle(&s.root, s.Element)
	s.root.declare(s.Declared)
	newSharer().visitBelow(&s.root)
	return e.inPackage(e.w.root(s))
}

func (e *Extension) inPackage(name string) protoreflect.FullName {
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
	for _, file := range slices.Backward(slices.Collect(source.Files())) { // the root file first
		additions := evolve.Additions{Fields: map[protoreflect.FullName][]string{}}
		for _, m := range e.model.Messages {
			if m.Desc.ParentFile() != file {
				continue
			}
			if lines := append(e.lock.Reservations(m.Desc), e.newFields(m)...); len(lines) > 0 {
				additions.Fields[m.Desc.FullName()] = lines
			}
		}
		additions.Messages = strings.Join(e.w.messages, "")
		e.startFile()
		if len(additions.Fields) == 0 && additions.Messages == "" {
			continue
		}
		if texts[file.Path()], err = evolve.Proto(file, texts[file.Path()], additions); err != nil {
			return nil, err
		}
	}
	return source.Recompile(texts)
}

func (e *Extension) newFields(m *schema.Message) (lines []string) {
	missing := e.missingFrom(m)
	var names schema.Namer
	for _, name := range namesIn(m.Desc) {
		names.Take(string(name), "field")
	}
	idents := fieldNames(missing, &names, func(key string) bool { return missing.members[key] != nil || e.fieldFor(m, key) != nil })
	sharing, nextNumber := newSharer(), e.lock.FreeNumbers(m.Desc)
	for _, key := range missing.order {
		member := missing.members[key]
		e.origins[member].settle(member, key)
		if holdsLabels(member, key, missing) {
			member.object().becomeMap()
		}
		member.declare(e.declared[member])
		sharing.visit(member, nil)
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
