package workload

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/input/infer"
	"whichwire/internal/schema"
)

// givenList resolves --list, or else returns the top-level array, if the data is one.
func (l *loader) givenList() (schema.Path, error) {
	root := l.w.Root
	if l.List == "" {
		if root.Shape == schema.Wrapper && root.Fields[0].List && l.recordType(root.Fields[0]) != nil {
			return schema.Path{root.Fields[0]}, nil
		}
		return nil, nil
	}
	path, err := root.FindPath(l.List)
	if err != nil {
		return nil, l.errorAt(err, "list")
	}
	if m := path.Last().Message; path.Last().Singular() && m != nil && m.Shape == schema.Wrapper {
		path = append(path, m.Fields[0])
	}
	if !isRecordList(path.Last()) || slices.ContainsFunc(path[:len(path)-1], func(f *schema.Field) bool { return !f.Singular() }) {
		return nil, l.errorAt(fmt.Errorf("%q isn't a list of records outside any other list; name one that is", l.List), "list")
	}
	return path, nil
}

func isRecordList(f *schema.Field) bool { return f.List && f.Message != nil && !f.Message.WellKnown }

// recordType is the type of a list's records. An inferred schema has a wrapper for scalar ones.
func (l *loader) recordType(list *schema.Field) *schema.Message {
	if isRecordList(list) {
		return list.Message
	}
	if item := l.w.Schema.Find(infer.Package + "." + infer.Item); list.Message == nil && item != nil && item.Shape == schema.Wrapper && item.Fields[0].Kind == list.Kind {
		return item
	}
	return nil
}

// heaviestList finds the list of records with the most bytes that singular fields lead to.
func heaviestList(root *schema.Message, data schema.Value) (heaviest schema.Path) {
	protobuf, _ := format.Named(format.Protobuf)
	weigh, most := protobuf.NewWeigher(), 0
	var search func(m *schema.Message, v schema.Value, above schema.Path)
	search = func(m *schema.Message, v schema.Value, above schema.Path) {
		for _, f := range m.Fields {
			switch content := v.Get(f); {
			case f.HoldsNothing(content) || f.Message == nil || f.Message.WellKnown:
			case f.List:
				if weight := weigh(f, content); weight > most {
					most, heaviest = weight, append(slices.Clone(above), f)
				}
			case f.Singular() && f.Message.Shape != schema.Mixed:
				search(f.Message, content, append(above, f))
			}
		}
	}
	search(root, data, nil)
	return heaviest
}

func (l *loader) findRecords() (err error) {
	w := l.w
	if len(w.List) == 0 {
		if w.List, err = l.givenList(); err != nil {
			return err
		}
	}
	if len(w.List) == 0 {
		w.List = heaviestList(w.Root, w.Data)
	}
	w.Record, w.Records = w.Root, []schema.Value{w.Data}
	if len(w.List) > 0 {
		w.Record, w.Records = l.recordType(w.List.Last()), w.List.Get(w.Data).Items()
		if w.List.Last().Message == nil {
			elements := w.Records
			w.Records = make([]schema.Value, len(elements))
			for i := range elements {
				w.Records[i] = schema.Items(elements[i : i+1])
			}
		}
	}
	w.KeyField = w.findKeyField()
	return nil
}

// findKeyField finds the id field, if it tells every record apart and can stand in a URL.
func (w *Workload) findKeyField() *schema.Field {
	for _, f := range w.Record.Fields {
		isKeyKind := f.Kind == protoreflect.StringKind || schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind)
		if !strings.EqualFold(f.Key, "id") || !f.Singular() || !isKeyKind || w.Record.Shape != schema.Record {
			continue
		}
		seen := map[string]bool{}
		for _, record := range w.Records {
			if key := schema.KeyText(f.Kind, record.Get(f)); strings.Trim(key, "./") != "" && (!f.Optional || record.Get(f).IsSet()) {
				seen[key] = true
			}
		}
		if len(seen) == len(w.Records) {
			return f
		}
	}
	return nil
}

// Keys returns each record's key as text. They are made on demand, since they can outweigh the records.
func (w *Workload) Keys() []string {
	keys := make([]string, len(w.Records))
	for i, record := range w.Records {
		if keys[i] = strconv.Itoa(i); w.KeyField != nil {
			keys[i] = schema.KeyText(w.KeyField.Kind, record.Get(w.KeyField))
		}
	}
	return keys
}

// fill replaces a list inside one record, or inside the whole payload, with the rows of a data file.
type fill struct {
	Field   string        `yaml:"field"`
	Key     *string       `yaml:"key"`
	Data    string        `yaml:"data"`
	Reading input.Options `yaml:"reading"`
}

func (l *loader) fillLists() error {
	w := l.w
	for _, entry := range l.Fill {
		m, target := w.Root, &w.Data
		if entry.Key != nil {
			i := slices.Index(w.Keys(), *entry.Key)
			if i < 0 {
				return l.errorAt(fmt.Errorf("no record has the key %q; use a record's id, or its position from 0", *entry.Key), "fill")
			}
			w.Records = slices.Clone(w.Records)
			m, target = w.Record, &w.Records[i]
		}
		path, err := m.FindPath(entry.Field)
		if err != nil {
			return l.errorAt(err, "fill")
		}
		if !isRecordList(path.Last()) || slices.ContainsFunc(path[:len(path)-1], func(f *schema.Field) bool { return !f.Singular() }) || entry.Data == "" {
			return l.errorAt(errors.New("each entry needs data, and a field that is a list of records outside any other list; add key to reach into one record"), "fill")
		}
		rows, err := l.readRows(entry, path.Last().Message)
		if err != nil {
			return err
		}
		if *target = path.Replace(m, *target, schema.Items(rows)); entry.Key != nil && len(w.List) > 0 {
			w.Data = w.Page(w.Records)
		} else {
			w.Data = *target
			if err := l.findRecords(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) readRows(entry fill, m *schema.Message) ([]schema.Value, error) {
	doc, err := l.readData(entry.Data, l.Reading.With(entry.Reading))
	if err == nil && doc.Table != nil {
		err = doc.UseColumns(columns(m))
	}
	if err != nil {
		return nil, err
	}
	if doc.Root.Kind != input.Array {
		return nil, doc.Errorf(doc.Root.Offset, "this is %s, but it is to fill a list; write an array", doc.Root.Describe())
	}
	l.w.Warnings = append(l.w.Warnings, doc.Warnings(l.isField)...)
	rows := make([]schema.Value, doc.Root.Len())
	for i, row := range doc.Root.All() {
		if rows[i], err = l.bind(doc, m, &row); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
