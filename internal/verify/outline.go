package verify

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"whichwire/internal/input"
)

// outline is a body by its paths, such as .orders[].total. It holds no value, so nothing made of it can show one.
type outline map[string]*place

// place is all that a body has at one path.
type place struct {
	parent string
	// isKey is false for the root, a list's elements and a map's values.
	isKey bool
	// count is the number of values, and records how many of them are objects with keys of their own.
	count, records int
	// kinds has a bit for each input.Kind but null.
	kinds uint
	// quoted marks a number in a string, and fraction a time with a part of a second.
	quoted, fraction bool
	// values digests them in order.
	values uint64
}

var (
	digestSeed   = maphash.MakeSeed()
	timeFraction = regexp.MustCompile(`^\d{4}-\d\d-\d\d.\d\d:\d\d:\d\d\.\d*[1-9]`)
)

func (p *place) digest(text string) {
	p.values = 31*p.values + maphash.String(digestSeed, text)
}

// outliner tells records from maps, whose keys are the user's data.
type outliner struct {
	fields map[string]bool
	// isMap is settled by the first object seen at a path, so that a new key doesn't make a record a map.
	isMap map[string]bool
}

func (o outliner) outline(root input.Node) outline {
	body := outline{}
	o.walk(body, "", place{}, root)
	return body
}

func (o outliner) walk(body outline, path string, blank place, node input.Node) {
	if body[path] == nil {
		body[path] = &blank
	}
	at := body[path]
	at.count++
	if node.Kind == input.Bytes {
		node = input.Node{Kind: input.String, Text: base64.StdEncoding.EncodeToString([]byte(node.Text))}
	}
	if node.Kind != input.Null {
		at.kinds |= 1 << node.Kind
	}
	switch node.Kind {
	case input.Array:
		at.digest("[" + strconv.Itoa(node.Len()))
		for _, element := range node.All() {
			o.walk(body, path+"[]", place{parent: path}, element)
		}
	case input.Object:
		o.walkObject(body, path, node.Items())
	case input.Null:
		at.digest("\x00")
	default:
		number, isNumber := canonicalNumber(node.Text)
		at.quoted = at.quoted || isNumber && node.Kind == input.String
		at.fraction = at.fraction || timeFraction.MatchString(node.Text)
		at.digest(cmp.Or(number, canonicalTime(node.Text)))
	}
}

func (o outliner) walkObject(body outline, path string, members []input.Node) {
	if _, settled := o.isMap[path]; !settled && len(members) > 0 {
		o.isMap[path] = slices.ContainsFunc(members, func(member input.Node) bool { return !o.fields[member.Key] })
	}
	if !o.isMap[path] {
		body[path].records++
	}
	slices.SortStableFunc(members, func(a, b input.Node) int { return strings.Compare(a.Key, b.Key) })
	for _, member := range members {
		if o.isMap[path] || !o.fields[member.Key] && input.IsDataKey(member.Key) {
			body[path].digest(member.Key)
			o.walk(body, path+".*", place{parent: path}, member)
		} else {
			o.walk(body, path+"."+member.Key, place{parent: path, isKey: true}, member)
		}
	}
}

// canonicalNumber spells 1.50 and 1.5 alike, and a 32-bit float as JSON would.
func canonicalNumber(text string) (string, bool) {
	decimal, isNumber := input.ParseDecimal(text)
	if !isNumber {
		return "", false
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || decimal.Exponent >= 0 {
		return fmt.Sprint(decimal), true
	}
	if float64(float32(x)) == x {
		return strconv.FormatFloat(x, 'g', -1, 32), true
	}
	return strconv.FormatFloat(x, 'g', -1, 64), true
}

// canonicalTime spells an instant in one way, since binary formats keep no zone. Other text stays as it is.
func canonicalTime(text string) string {
	instant, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return text
	}
	return instant.UTC().Format(time.RFC3339Nano)
}

// bodies are the outlines of several replies to one kind of request.
type bodies []outline

func (all bodies) at(path string) (places []*place) {
	for _, body := range all {
		if found := body[path]; found != nil {
			places = append(places, found)
		}
	}
	return places
}

// merged sums up a path over all the bodies.
func (all bodies) merged(path string) (sum place) {
	for _, p := range all.at(path) {
		sum.parent, sum.isKey = p.parent, p.isKey
		sum.count += p.count
		sum.records += p.records
		sum.kinds |= p.kinds
		sum.quoted = sum.quoted || p.quoted
		sum.fraction = sum.fraction || p.fraction
	}
	return sum
}

// steady returns the digest of a path's values, if every body has the same.
func (all bodies) steady(path string) (values uint64, isSteady bool) {
	places := all.at(path)
	if len(places) < len(all) {
		return 0, false
	}
	values = places[0].values
	return values, !slices.ContainsFunc(places, func(p *place) bool { return p.values != values })
}

// moves reports whether the bodies differ among themselves.
func (all bodies) moves() bool {
	return slices.ContainsFunc(all.paths(), func(path string) bool {
		_, isSteady := all.steady(path)
		return !isSteady
	})
}

func (all bodies) paths() []string {
	union := outline{}
	for _, body := range all {
		maps.Copy(union, body)
	}
	return slices.Sorted(maps.Keys(union))
}
