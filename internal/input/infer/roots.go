package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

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
	// Endpoint, unless it is empty, is written above the message, so that later samples find it again.
	Endpoint string
	// Declared is what a document says of them, or nil.
	Declared *Declared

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
	sharing := newSharer()
	counted, members := map[*shape]bool{}, 0
	var kept []*Samples
	for _, s := range all {
		s.settle(&s.root, s.Element)
		if countMembers(&s.root, map[*shape]bool{}) > room {
			continue
		}
		s.root.declare(s.Declared)
		sharing.visitBelow(&s.root)
		if members += countMembers(&s.root, counted); members > room {
			break
		}
		kept = append(kept, s)
	}

	// In the order of their names, so that how often each was called renames nothing.
	slices.SortStableFunc(kept, func(a, b *Samples) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Endpoint, b.Endpoint))
	})
	w := writer{objects: map[*shape]string{}, helpers: map[string]string{}, owners: map[string]string{}}
	for _, s := range kept {
		w.owner = s.Name
		s.Message = w.root(s)
	}
	return Names{Package: pkg}.file(&w)
}

// settle decides which objects are maps.
func (s *Samples) settle(at *slot, name string) {
	s.hideKeys(at, name)
	findMaps(at)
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
			o.becomeMap()
		} else if s.IsPrivate && s.isKeyedByName(o, name) {
			o.becomeMap()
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
	at := len(w.messages)
	name := w.whole(&s.root, s.Name, s.Element)
	if s.Endpoint != "" && at < len(w.messages) {
		w.messages[at] = "\n// " + schema.EndpointDirective + " " + strconv.QuoteToASCII(s.Endpoint) + w.messages[at]
	}
	return name
}

func (w *writer) whole(root *slot, hint, element string) string {
	if root.nulls == 0 && root.objects > 0 && !isMixed(root) {
		return w.object(root.object(), hint)
	}
	at, name := w.reserve(hint)
	if root.nulls == 0 && root.arrays > 0 && !isMixed(root) {
		w.define(at, name, schema.WrapperDirective, "repeated "+w.element(root.element, singular(element))+" items = 1;")
	} else {
		w.define(at, name, schema.WrapperDirective, w.field(root, 0, element)+" value = 1;")
	}
	return name
}
