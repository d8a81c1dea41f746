package workload

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/infer"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/crash"
)

// Of an endpoint's samples, at most this many, or about this many bytes, are sized and timed.
const (
	mostSamples     = 100
	mostSampleBytes = 4 << 20
)

// A large API shares out about this many samples, and each endpoint gets at least a few.
const (
	sharedSamples = 1000
	fewestSamples = 5
)

// part is an endpoint's replies or its request bodies, on the way to being a payload.
type part struct {
	endpoint  *api.Endpoint
	direction string
	bodies    api.Bodies

	// samples are those that parse, the smallest first.
	samples []sample
	// picked are those that are sized and timed.
	picked    []sample
	invalid   int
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

// takeAsWritten goes back to a document's own spelling of its examples, for a schema of the user's that
// follows them and not the declared types. It reports whether there is one.
func (p *part) takeAsWritten() bool {
	if p.bodies.AsWritten == nil {
		return false
	}
	for _, samples := range [][]sample{p.samples, p.picked} {
		for i, s := range samples {
			samples[i].content = p.bodies.AsWritten[s.at]
		}
	}
	return true
}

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
		doc.Root = *inner
		l.unwrapped.Store(true)
	}
	return doc
}

// observeAll takes two parts at a time, since parsing is most of the work of reading a capture.
func (l *loader) observeAll(parts []*part) error {
	var group errgroup.Group
	group.SetLimit(2)
	for _, p := range parts {
		group.Go(func() (err error) {
			defer crash.Catch(&err)
			l.observe(p)
			return nil
		})
	}
	return group.Wait()
}

// observe shows each distinct sample to the schema. Repeats would make a map's keys look like fields.
func (l *loader) observe(p *part) {
	ids := p.endpoint.IDs
	p.observed = &infer.Samples{IsData: func(key string) bool { return ids[key] || input.IsDataKey(key) }, IsPrivate: len(p.endpoint.Recorded) > 0}
	p.observed.Name, p.observed.Element = p.typeNames()
	p.observed.Declared = cmp.Or(p.bodies.Declared.Find(l.Unwrap), p.bodies.Declared)
	if p.endpoint.Route != "" {
		p.observed.Endpoint = p.payloadName()
	}
	var minified []byte
	indented := 0
	seed, sizes := maphash.MakeSeed(), map[uint64]int{}
	for at, content := range p.bodies.Samples {
		hash := maphash.Bytes(seed, content)
		if sizes[hash] == 0 {
			doc := l.parseBody(content)
			if doc == nil {
				p.invalid++
				continue
			}
			p.observed.Observe(&doc.Root)
			if sizes[hash] = len(content); l.Unwrap != "" || mayShrink(content) {
				minified = doc.Root.AppendJSON(minified[:0])
				sizes[hash] = len(minified)
			}
		}
		p.samples = append(p.samples, sample{content, sizes[hash], at})
		if bytes.IndexByte(content, '\n') >= 0 {
			indented++
		}
	}
	slices.SortStableFunc(p.samples, func(a, b sample) int { return a.size - b.size })
	p.meanBytes = meanSize(p.samples)
	p.indented = 2*indented > len(p.samples)
}

// mayShrink is false for JSON that has no white space and no escapes.
func mayShrink(content []byte) bool {
	return slices.ContainsFunc([]string{"\n", `\`, `": `, ", "}, func(mark string) bool { return bytes.Contains(content, []byte(mark)) })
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

// pickAll shares the samples out equally, and gives more to the parts that have more of the bytes.
func pickAll(parts []*part) {
	total := 0.0
	for _, p := range parts {
		total += p.weighedBytes()
	}
	for _, p := range parts {
		p.pick(max(fewestSamples, sharedSamples/len(parts), int(sharedSamples*p.weighedBytes()/total)))
	}
}

func (p *part) weighedBytes() float64 { return p.endpoint.Weight * p.meanBytes }

// pick takes more than count where that many miss the mean size. The one nearest that mean comes first.
func (p *part) pick(count int) {
	const tolerance = 0.005
	most := min(len(p.samples), mostSamples, max(int(mostSampleBytes/p.meanBytes), 3))
	p.picked = spread(p.samples, min(count, most))
	for len(p.picked) < most && math.Abs(meanSize(p.picked)/p.meanBytes-1) > tolerance {
		p.picked = spread(p.samples, len(p.picked)+1)
	}
	at := typical(p.picked)
	p.picked[0], p.picked[at] = p.picked[at], p.picked[0]
}

// spread cuts sorted samples into equal runs, and takes from each the one nearest its mean.
func spread(samples []sample, count int) (picked []sample) {
	for i := range count {
		run := samples[i*len(samples)/count : (i+1)*len(samples)/count]
		picked = append(picked, run[typical(run)])
	}
	return picked
}

func meanSize(samples []sample) float64 {
	total := 0
	for _, s := range samples {
		total += s.size
	}
	return float64(total) / float64(max(len(samples), 1))
}

func typical(samples []sample) (at int) {
	mean := meanSize(samples)
	distance := func(s sample) float64 { return math.Abs(float64(s.size) - mean) }
	for i, s := range samples {
		if distance(s) < distance(samples[at]) {
			at = i
		}
	}
	return at
}
