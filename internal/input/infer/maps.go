package infer

import (
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/schema"
)

// idKey matches keys that are surely data: numbers, UUIDs and hashes, dates and times, addresses.
var idKey = regexp.MustCompile(`^(-?\d+(\.\d+)*|[0-9a-fA-F][0-9a-fA-F-]{15,}|\d{4}-\d\d(-\d\d.*)?|\S+@\S+\.\S+|\w+://\S+)$`)

// findMaps decides, from the outside in, which objects are maps. Their values then share one shape.
func findMaps(s *slot) {
	for _, level := range s.chain() {
		o := level.object()
		if o == nil {
			continue
		}
		if isMap(o) {
			o.becomeMap()
		}
		for _, key := range o.order {
			if member := o.members[key]; holdsLabels(member, key, o) {
				member.object().becomeMap()
			}
		}
		for _, child := range o.children() {
			findMaps(child)
		}
	}
}

var labelsKey = regexp.MustCompile(`^([a-z_]*[Ll]abels|annotations|tags)$`)

// holdsLabels knows the names that users give their own things, as in Kubernetes and in the series of
// Prometheus and Loki. A sample has a few of them, and the next has others.
func holdsLabels(s *slot, key string, owner *shape) bool {
	o := s.object()
	if o == nil || len(o.order) == 0 {
		return false
	}
	isOther := func(label *slot) bool { return label.strings != label.total() }
	hasPoints := func(key string) bool { return owner.members[key] != nil && owner.members[key].arrays > 0 }
	isSeries := (key == "metric" || key == "stream") && (hasPoints("value") || hasPoints("values"))
	return (isSeries || labelsKey.MatchString(key)) && !slices.ContainsFunc(o.children(), isOther)
}

// isMap leans toward messages: a map puts its keys on the wire, which would be unfair to the formats
// with a schema if the keys are really field names.
func isMap(o *shape) bool {
	keys := len(o.order)
	if keys == 0 || keys > schema.MaxFields {
		return keys > 0
	}
	occurrences, kinds := 0, uint(0)
	for _, member := range o.members {
		occurrences += member.total()
		kinds |= member.kinds()
	}
	// density is the share of the keys that the average object has.
	density := float64(occurrences) / float64(keys*o.count)
	uniform := kinds&(kinds-1) == 0
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(o.order, func(key string) bool { return !test(key) })
	}
	switch {
	case o.members["__name__"] != nil && uniform:
		return true // a series of Prometheus
	case o.count >= 8 && density > 0.5:
		return false // many objects with the same keys are records, whatever the keys look like
	case all(idKey.MatchString):
		return uniform || keys >= 8
	case keys >= 200 && density < 0.02:
		return true
	case !uniform || !similarObjects(o.children()):
		return false
	case keys >= 8 && all(hasLongNumber) && o.count < 8:
		return true // such as user_1041 or cus_9s6XKzkN4
	case o.children()[0].objects > 0 && keys >= 20:
		return true // records of one kind, keyed by name
	case keys >= 32 && occurrences < 2*keys && o.count >= 8:
		return true // hardly any key comes twice
	default:
		return keys >= 100 && o.count == 1 || slices.ContainsFunc(o.order, isLabel)
	}
}

// isLabel knows namespaced labels and paths, such as app.kubernetes.io/name and /users/{id}.
func isLabel(key string) bool {
	prefix, _, found := strings.Cut(key, "/")
	return found && (prefix == "" && len(key) > 1 || strings.Contains(prefix, ".")) && !strings.Contains(key, " ")
}

func hasLongNumber(key string) bool {
	digits := 0
	for _, c := range key {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	return digits >= 3 || digits > 0 && len(key) >= 12 && !strings.Contains(key, " ") && strings.Trim(key[len(key)-1:], "0123456789") != ""
}

// similarObjects reports whether most of the objects in these slots share their keys with the first.
// Objects that are themselves keyed by ids count as alike.
func similarObjects(slots []*slot) bool {
	var first *shape
	alike, unlike := 0, 0
	for _, s := range slots {
		chain := s.chain()
		o := chain[len(chain)-1].object()
		switch {
		case o == nil || len(o.order) == 0 || idKey.MatchString(o.order[0]):
		case first == nil:
			first = o
		case overlap(first, o) >= 0.5:
			alike++
		default:
			unlike++
		}
	}
	return alike >= 3*unlike
}

// overlap is the share of two records' keys that both have.
func overlap(a, b *shape) float64 {
	common := 0
	for key := range b.members {
		if a.members[key] != nil {
			common++
		}
	}
	return float64(common) / float64(max(len(a.members)+len(b.members)-common, 1))
}
