package workload

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/klauspost/compress/zstd"

	"whichwire/internal/format/compress"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
)

func (l *loader) isWeighted() bool { return len(l.Endpoints) > 0 && l.Endpoints[0].Weight != nil }

// weigh applies the workload file's weights, and returns all that each host is asked for. Weights that
// the user gives are the whole of it.
func (l *loader) weigh(a *api.API) (offered map[string]float64, err error) {
	all := slices.Clone(a.Endpoints)
	if err := l.applyWeights(a); err != nil {
		return nil, err
	}
	strays := a.Strays
	if l.isWeighted() {
		all, strays = a.Endpoints, nil
	}
	offered = map[string]float64{}
	for _, e := range all {
		offered[e.Host()] += e.Weight
	}
	for host, count := range strays {
		offered[host] += float64(count)
	}
	return offered, nil
}

// describeTraffic notes who makes and answers the measured calls, and how many of the server's they leave out.
func (l *loader) describeTraffic(parts []*part, offered map[string]float64) {
	var calls []*api.Call
	var measured, all float64
	for _, e := range endpointsOf(parts) {
		calls = append(calls, e.Recorded...)
		measured += e.Weight
		all += offered[e.Host()]
		delete(offered, e.Host())
	}
	l.w.Observed = api.Observe(calls)
	if made := len(l.options.Calls); made > 0 && made == len(l.w.Calls) {
		l.w.Observed.Callers = nil // we made them all, and are none of the user's clients
	}
	if rounding := 1e-9 * all; all-measured > rounding {
		l.w.Unmeasured = 1 - measured/all
	}
}

func endpointsOf(parts []*part) (endpoints []*api.Endpoint) {
	seen := map[*api.Endpoint]bool{}
	for _, p := range parts {
		if !seen[p.endpoint] {
			seen[p.endpoint] = true
			endpoints = append(endpoints, p.endpoint)
		}
	}
	return endpoints
}

// describePart gives all but the payload and the weight, which only a measured part has.
func (l *loader) describePart(p *part) results.Endpoint {
	e := p.endpoint
	described := results.Endpoint{
		Name: e.Name, Direction: p.direction, Calls: e.Calls, Samples: cmp.Or(len(p.samples), len(p.bodies.Samples)),
		Compression: cmp.Or(p.bodies.Compression, compress.None), HeaderBytes: p.bodies.HeaderBytes,
		ServerMS: e.ServerMS, Synthetic: p.bodies.Synthetic, PrettyPrinted: p.indented, Unjudged: p.bodies.Unjudged,
	}
	if !l.unwrapped.Load() {
		described.WireBytes = p.bodies.WireBytes
	}
	multiplexed := 0
	for _, call := range e.Recorded {
		if call.HTTP2 {
			multiplexed++
		}
	}
	described.HTTP2 = 2*multiplexed > len(e.Recorded)
	if p.direction == results.Reply {
		repeats := e.Repeats()
		described.Unchanged, described.NotModified, described.ETag = repeats.Unchanged, repeats.NotModified, repeats.ETag
		described.DeltaBytes = l.deltaBytes(repeats.Changed, len(p.picked))
	}
	return described
}

// deltaBytes is the mean size of some of the changed replies as RFC 9842's dcz: zstd at its usual level,
// with the reply before as the dictionary.
func (l *loader) deltaBytes(changed []api.Change, most int) int {
	const dczHeader = 40
	count := min(len(changed), most)
	if count == 0 || l.unwrapped.Load() {
		return 0
	}
	// The encoder fails only on bad options, or where its writer does.
	if l.deltas == nil {
		l.deltas, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	}
	var packed bytes.Buffer
	for i := range count {
		change := changed[(2*i+1)*len(changed)/(2*count)]
		_ = l.deltas.ResetWithOptions(&packed, zstd.WithEncoderDictRaw(0, change.Before))
		_, _ = l.deltas.Write(change.After)
		_ = l.deltas.Close()
	}
	return dczHeader + (packed.Len()+count/2)/count
}

// targetsOf returns the paths and queries of the first calls.
func targetsOf(e *api.Endpoint) (targets []string) {
	const most = 1000
	for _, call := range e.Recorded[:min(len(e.Recorded), most)] {
		targets = append(targets, call.Target())
	}
	return targets
}
