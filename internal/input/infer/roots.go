package infer

import (
	"cmp"
	"regexp"
	"slices"

	"whichwire/internal/input"
	"whichwire/internal/schema"
)

// Samples sums up values that are of one type, without keeping them.
type Samples struct {
	// Name is for their message, and Element for the records in it where it is a list.
	Name, Element string
	// IsData picks the keys that mustn't become field names. An object with one becomes a map.
	IsData func(key string) bool

	// IsPrivate is true of real traffic, whose keys may be its users' names though they read as words.
	IsPrivate bool

	root slot
	// Message is set by ProtoOfAll. It stays empty where the schema had no room for the type.
	Message string
	// LostFields is set too, and is true where keys that aren't data went into a map with some that are.
	LostFields bool
}

// Observe takes in one more value.
func (s *Samples) Observe(tree *input.Node) { s.root.observe(*tree) }

// ProtoOfAll returns the text of a .proto with a message for each of all, which share the records that
// they have in common. Where they pass schema.MaxTotalFields together, the earlier ones are kept.
func ProtoOfAll(all []*Samples, pkg string) string {
	// Wrappers, and members that later merges add, take the rest.
	const room = schema.MaxTotalFields * 9 / 10
	sharing := sharer{map[*shape]bool{}, map[string][]*shape{}}
	counted, members := map[*shape]bool{}, 0
	var kept []*Samples
	for _, s := range all {
		s.hideKeys(&s.root, s.Element)
		findMaps(&s.root)
		if countMembers(&s.root, map[*shape]bool{}) > room {
			continue
		}
		sharing.visitBelow(&s.root)
		if members += countMembers(&s.root, counted); members > room {
			break
		}
		kept = append(kept, s)
	}

	// In the order of their names, so that how often each was called renames nothing.
	slices.SortStableFunc(kept, func(a, b *Samples) int { return cmp.Compare(a.Name, b.Name) })
	w := writer{objects: map[*shape]string{}, helpers: map[string]string{}, owners: map[string]string{}}
	for _, s := range kept {
		w.owner = s.Name
		s.Message = w.root(s)
	}
	return Names{Package: pkg}.file(&w)
}

func (s *Samples) hideKeys(at *slot, name string) {
	for _, level := range at.chain() {
		o := level.object()
		if o == nil {
			continue
		}
		if slices.ContainsFunc(o.order, s.IsData) {
			isName := func(key string) bool { return !s.IsData(key) }
			s.LostFields = s.LostFields || slices.ContainsFunc(o.order, isName) && !isMap(o)
			var m merger
			m.makeMap(o)
			m.finish()
		} else if s.IsPrivate && s.isKeyedByName(o, name) {
			var m merger
			m.makeMap(o)
			m.finish()
		}
		if o.values != nil {
			s.hideKeys(o.values, "")
		}
		for _, key := range o.order {
			s.hideKeys(o.members[key], key)
		}
	}
}

// tally matches the names of objects that hold one value for each person.
var tally = regexp.MustCompile(`(?i)(scores|votes|balances|users|members|players)$|(by|per)_?(user|name|author|owner|member|player)$`)

// isKeyedByName knows an object whose keys are mostly rare words, and whose values are all of one kind:
// records with the same keys, or anything under a name such as scores.
func (s *Samples) isKeyedByName(o *shape, name string) bool {
	const manyRecords = 4
	rare, kinds, isAlike := 0, uint(0), len(o.order) > 1
	inEvery := true
	for _, key := range o.order {
		member, first := o.members[key], o.members[o.order[0]].object()
		if !input.IsCommonName(key) {
			rare++
		}
		kinds |= member.kinds()
		isAlike = isAlike && first != nil && member.object() != nil && overlap(first, member.object()) == 1
		inEvery = inEvery && member.total() == o.count
	}
	isRecord := inEvery && o.count >= manyRecords*s.root.total()
	return 2*rare > len(o.order) && kinds&(kinds-1) == 0 && !isRecord && (isAlike || tally.MatchString(name))
}

// visitBelow is visit, except that the root stays a type of its own, and so keeps its name.
func (s *sharer) visitBelow(root *slot) {
	o := root.object()
	if o == nil || o.values != nil {
		s.visit(root, nil)
		return
	}
	s.visited[o] = true
	for _, key := range slices.Clone(o.order) {
		if member := o.find().members[key]; member != nil {
			s.visit(member, []step{{o, key}})
		}
	}
}

// root writes the message that holds a whole value, and returns its name.
func (w *writer) root(s *Samples) string {
	root := &s.root
	if root.objects == root.total() {
		return w.object(root.object(), s.Name)
	}
	at, name := w.reserve(s.Name)
	if root.arrays == root.total() {
		w.define(at, name, schema.WrapperDirective, "repeated "+w.element(root.element, singular(s.Element))+" items = 1;")
	} else {
		w.define(at, name, schema.WrapperDirective, w.field(root, 0, s.Element)+" value = 1;")
	}
	return name
}
