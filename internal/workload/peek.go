package workload

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// choosePeeks picks one field of a record. For the whole payload, that is read from its first record.
func (l *loader) choosePeeks() error {
	w := l.w
	var inRecord, inRoot schema.Path
	if l.Peek != "" {
		var err error
		if inRecord, err = peekPath(w.Record, l.Peek); err != nil {
			if inRoot, _ = peekPath(w.Root, l.Peek); inRoot == nil {
				return l.errorAt(err, "peek")
			}
			if len(inRoot) > len(w.List) && slices.Equal(inRoot[:len(w.List)], w.List) {
				inRecord = inRoot[len(w.List):]
			}
		}
	}
	if inRecord == nil && len(w.Records) > 0 {
		inRecord = firstScalar(w.Record, w.Records[0])
	}
	if inRoot == nil && inRecord != nil && len(w.List) > 0 && w.List.Last().Message != nil {
		inRoot = slices.Concat(w.List, inRecord)
	}
	if inRoot == nil {
		inRoot = firstScalar(w.Root, w.Data)
	}
	w.Peeks = map[*schema.Message]schema.Path{}
	if inRoot != nil {
		w.Peeks[w.Root] = inRoot
	}
	if inRecord != nil {
		w.Peeks[w.Record] = inRecord
	}
	return nil
}

func peekPath(m *schema.Message, text string) (schema.Path, error) {
	path, err := m.FindPath(text)
	if err != nil {
		return nil, err
	}
	for last := path.Last(); leadsOn(last) && last.Message.Shape == schema.Wrapper && !slices.Contains(path, last.Message.Fields[0]); last = path.Last() {
		path = append(path, last.Message.Fields[0])
	}
	if !isPeekable(path.Last()) || slices.ContainsFunc(path[:len(path)-1], func(f *schema.Field) bool { return !leadsOn(f) }) {
		return nil, fmt.Errorf("%q isn't a string, a number or a bool outside any map; name a field that is", text)
	}
	return path, nil
}

func isPeekable(f *schema.Field) bool {
	return f.Message == nil && f.Enum == nil && f.Kind != protoreflect.BytesKind && !f.IsMap()
}

func leadsOn(f *schema.Field) bool {
	return f.Message != nil && !f.IsMap() && !f.Message.WellKnown && f.Message.Shape != schema.Mixed
}

// firstScalar finds the first value that is there to read, preferring the message's own fields.
func firstScalar(m *schema.Message, v schema.Value) schema.Path {
	if m.Shape == schema.Mixed {
		return nil
	}
	for _, f := range m.Fields {
		if isPeekable(f) && !f.HoldsNothing(v.Get(f)) {
			return schema.Path{f}
		}
	}
	for _, f := range m.Fields {
		if leadsOn(f) && !f.HoldsNothing(v.Get(f)) {
			if rest := firstScalar(f.Message, schema.Path{f}.First(v)); rest != nil {
				return append(schema.Path{f}, rest...)
			}
		}
	}
	return nil
}
