package workload

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/infer"
	"whichwire/internal/results"
	"whichwire/internal/schema"
)

// Of an endpoint's samples, at most this many, or about this many bytes, are sized and timed.
const (
	mostSamples     = 100
	mostSampleBytes = 4 << 20
	// Past the heaviest parts, a few samples stand for each: with 100, a large API's time goes to its long tail.
	leadingParts = 20
	tailSamples  = 6
)

// part is an endpoint's replies or its request bodies, on the way to being a payload.
type part struct {
	endpoint  *api.Endpoint
	direction string
	bodies    api.Bodies

	// samples are those that parse, the smallest first.
	samples   []sample
	meanBytes float64
	indented  bool
	observed  *infer.Samples

	message *schema.Message
	values  []schema.Value
	sent    []api.Sent
}

type sample struct {
	content []byte
	// size is without white space.
	size int
	// at is its place in the part's bodies.
	at int
}

func (p *part) payloadName() string { return api.PayloadName(p.endpoint.Name, p.direction) }

// parts splits endpoints by direction, and keeps the one that the user asks for.
func (l *loader) parts(a *api.API) (parts []*part) {
	for _, e := range a.Endpoints {
		for _, p := range []*part{{endpoint: e, direction: results.Reply, bodies: e.Reply}, {endpoint: e, direction: results.Request, bodies: e.Request}} {
			if p.bodies.Exist() && cmp.Or(l.options.Direction, p.direction) == p.direction {
				parts = append(parts, p)
			}
		}
	}
	return parts
}

// parseBody returns nil for what isn't JSON. The reason is dropped, since it may quote the body.
func (l *loader) parseBody(content []byte) *input.Document {
	doc, err := input.ParseJSON("body", content)
	if err != nil {
		return nil
	}
	if inner := doc.Root.Find(l.Unwrap); l.Unwrap != "" && inner != nil {
		doc.Root, l.unwrapped = *inner, true
	}
	return doc
}

// observe shows each distinct sample to the schema. Repeats would make a map's keys look like fields.
func (l *loader) observe(p *part, a *api.API) {
	ids := p.endpoint.IDs
	p.observed = &infer.Samples{IsData: func(key string) bool { return ids[key] || input.IsDataKey(key) }, IsPrivate: len(p.endpoint.Recorded) > 0}
	p.observed.Name, p.observed.Element = p.typeNames()
	p.observed.Declared = cmp.Or(p.bodies.Declared.Find(l.Unwrap), p.bodies.Declared)
	if p.endpoint.Route != "" {
		p.observed.Endpoint = p.payloadName()
	}
	var minified []byte
	total, indented := 0, 0
	seed, sizes := maphash.MakeSeed(), map[uint64]int{}
	for at, content := range p.bodies.Samples {
		hash := maphash.Bytes(seed, content)
		if sizes[hash] == 0 {
			doc := l.parseBody(content)
			if doc == nil {
				a.LeaveOut("bodies that are cut off or aren't valid JSON", 1)
				continue
			}
			p.observed.Observe(&doc.Root)
			minified = doc.Root.AppendJSON(minified[:0])
			sizes[hash] = len(minified)
		}
		p.samples = append(p.samples, sample{content, sizes[hash], at})
		total += sizes[hash]
		if bytes.IndexByte(content, '\n') >= 0 {
			indented++
		}
	}
	slices.SortStableFunc(p.samples, func(a, b sample) int { return a.size - b.size })
	p.meanBytes = float64(total) / float64(max(len(p.samples), 1))
	p.indented = 2*indented > len(p.samples)
}

// typeNames come from the endpoint alone, as GetOrdersByIdReply, so that the next capture gives the same.
func (p *part) typeNames() (message, element string) {
	const longest = 40 // an identifier has room for this, a method and a direction
	e := p.endpoint
	element = "item"
	var words []string
	for _, segment := range strings.FieldsFunc(strings.TrimPrefix(e.Name, e.Method+" "), func(r rune) bool { return r == '/' || r == ' ' }) {
		if parameter.MatchString(segment) {
			words = append(words, "by "+segment)
		} else if segment != "api" {
			words, element = append(words, segment), segment
		}
	}
	for len(words) > 1 && len(strings.Join(words, "")) > longest {
		words = words[1:]
	}
	return strings.Join(slices.Concat([]string{strings.ToLower(e.Method)}, words, []string{p.direction}), " "), element
}

// picked keeps the spread and the mean of the samples' sizes: it cuts them into equal runs, and takes
// from each the one nearest its mean. The one nearest the mean of all comes first.
func (p *part) picked(most int) []sample {
	count := min(len(p.samples), most, max(int(mostSampleBytes/p.meanBytes), 3))
	var picked []sample
	for i := range count {
		run := p.samples[i*len(p.samples)/count : (i+1)*len(p.samples)/count]
		picked = append(picked, run[typical(run)])
	}
	at := typical(picked)
	picked[0], picked[at] = picked[at], picked[0]
	return picked
}

func typical(samples []sample) (at int) {
	total := 0
	for _, s := range samples {
		total += s.size
	}
	distance := func(s sample) int { return max(s.size*len(samples)-total, total-s.size*len(samples)) }
	for i, s := range samples {
		if distance(s) < distance(samples[at]) {
			at = i
		}
	}
	return at
}
