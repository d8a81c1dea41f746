package schema

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Features counts what some libraries can't carry, in a schema and in values of the message m.
// docs/runner-protocol.md defines each name.
func Features(s *Schema, m *Message, values []Value) map[string]int {
	found := features{}
	for _, message := range s.Messages {
		found.atLeast("fields", len(message.Fields))
		for _, f := range message.Fields {
			found.count("groups", f.Group)
		}
	}
	found.count("any", reachesAny(m, map[*Message]bool{}))
	for _, v := range values {
		found.message(m, v, levels{})
	}
	return found
}

func reachesAny(m *Message, seen map[*Message]bool) bool {
	if m == nil || seen[m] {
		return false
	}
	seen[m] = true
	return m.IsAny() || slices.ContainsFunc(m.Fields, func(f *Field) bool { return reachesAny(f.Message, seen) })
}

type features map[string]int

// levels counts the JSON containers and the Protobuf messages around a value.
type levels struct{ json, proto int }

func (found features) atLeast(name string, n int) { found[name] = max(found[name], n) }

func (found features) count(name string, present bool) {
	if present {
		found[name]++
	}
}

func (found features) reach(at levels) {
	found.atLeast("depth", at.json)
	found.atLeast("message-depth", at.proto)
}

func (found features) message(m *Message, v Value, at levels) {
	at.proto++
	if m.Shape == Record {
		at.json++
	}
	found.reach(at)
	if m.Shape == Timestamp || m.Shape == Duration {
		found.count("sub-tick", v.Get(m.Fields[1]).Int()%100 != 0)
	}
	if m.Shape == Timestamp {
		nanos := v.Get(m.Fields[1]).Int()
		found.count("sub-millisecond", nanos%1e6 != 0)
		found.count("sub-microsecond", nanos%1e3 != 0)
		const year2001, reach = 978307200, 1<<33 - 1
		seconds := v.Get(m.Fields[0]).Int() - year2001
		found.count("distant-microsecond", nanos%1e6 != 0 && (seconds > reach || seconds < -reach))
		return
	}
	found.count("equivalent-members", m.Shape == Record && anyEquivalent(len(m.Fields), func(i int) string { return m.Fields[i].Key }))
	for _, f := range m.Fields {
		content := v.Get(f)
		empty := f.HoldsNothing(content)
		if m.Shape == Record && (!empty || f.Unset != Omitted) {
			found.key(f.Key)
			found.count("empty-member", f.Key == "")
		}
		if !empty || !f.Singular() {
			found.field(f, content, at)
		}
	}
}

func (found features) field(f *Field, content Value, at levels) {
	if f.Singular() {
		value, element := f, content
		if inner := f.Unboxed(); inner != nil {
			value, element = inner, content.Get(inner)
		}
		isNumber := value.Message == nil && value.Kind != protoreflect.StringKind && value.Kind != protoreflect.BytesKind
		found.count("optional-zero", f.Optional && isNumber && element.Uint() == 0)
		found.element(f, content, at)
		return
	}
	at.json++
	if f.IsMap() && len(content.Items()) > 0 {
		at.proto++
		entries := content.Items()
		found.count("equivalent-map-keys", anyEquivalent(len(entries)/2, func(i int) string { return entries[2*i].Text() }))
	}
	found.reach(at)
	for i, item := range content.Items() {
		if f.IsMap() && i%2 == 0 {
			found.key(item.Text())
			found.count("leading-bom", strings.HasPrefix(item.Text(), "\ufeff"))
			found.count("uint64", IsUnsigned(f.MapKey) && item.Uint() > math.MaxInt64)
		} else {
			found.element(f, item, at)
		}
	}
}

func (found features) key(key string) {
	found.count("proto-key", key == "__proto__")
	found.count("nul", strings.Contains(key, "\x00"))
}

// anyEquivalent reports whether two of n distinct keys are the same text once Unicode is normalised.
func anyEquivalent(n int, key func(i int) string) bool {
	for i := range n {
		if !norm.NFC.IsNormalString(key(i)) {
			normal := make(map[string]bool, n)
			for j := range n {
				normal[norm.NFC.String(key(j))] = true
			}
			return len(normal) < n
		}
	}
	return false
}

func (found features) element(f *Field, v Value, at levels) {
	const exact = 1 << 53
	switch {
	case f.Message != nil:
		found.message(f.Message, v, at)
	case f.Enum != nil:
		_, named := f.Enum.NameOf(v.Int())
		found.count("unnamed-enum", !named)
	case f.Kind == protoreflect.StringKind:
		found.count("nul", strings.Contains(v.Text(), "\x00"))
		found.count("leading-bom", strings.HasPrefix(v.Text(), "\ufeff"))
	case IsFloat(f.Kind):
		found.count("non-finite", math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0))
	case IsSigned(f.Kind):
		found.count("int53", !f.Quoted && (v.Int() > exact || v.Int() < -exact))
	case IsUnsigned(f.Kind):
		found.count("int53", !f.Quoted && v.Uint() > exact)
		found.count("uint64", v.Uint() > math.MaxInt64)
	}
}
