package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"whichwire/internal/advice"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

const (
	// mostRounds bounds the times that a measurement may overturn an estimate, and so call for another.
	mostRounds = 5
	// Of an API, up to mostMeasured bodies are measured. Each needs its own clients, and starting those may take
	// startingTime in all.
	mostMeasured = 12
	startingTime = 4 * time.Second
	// fullLoads is how many load cases get the effort's whole time. More of them share it.
	fullLoads = 6
)

// worthMeasuring returns the heaviest payloads, as many as the clients can start for in good time.
func (r *rig) worthMeasuring() []workload.Payload {
	if len(r.workload.Endpoints) == 0 {
		return r.common.Payloads[:1]
	}
	var each time.Duration
	for _, end := range r.endsOf(r.clientNames()) {
		each += 2 * end.Language.WarmUp.Time
	}
	count := min(mostMeasured, max(1, int(startingTime/max(each, time.Millisecond))))
	if r.common.Effort.Everything {
		count = mostMeasured
	}
	return r.workload.Payloads[:min(count, len(r.workload.Payloads))]
}

// spreadOf returns the heaviest payloads, and the smallest, so that any other has one like it.
func (p *Plan) spreadOf(today *advice.Today) []workload.Payload {
	if len(today.Endpoints) == 1 {
		at := slices.IndexFunc(p.workload.Payloads, func(payload workload.Payload) bool { return payload.Name == today.Endpoints[0].Payload })
		return p.workload.Payloads[at : at+1]
	}
	if all := p.workload.Payloads; len(all) > mostMeasured {
		return append(slices.Clone(all[:mostMeasured-1]), all[len(all)-1])
	}
	return p.workload.Payloads
}

// settle measures what the advice rests on, until it rests on nothing else. It returns nil where today can't be measured.
func (r *rig) settle() (decision *advice.Decision, err error) {
	if len(r.today.Clients) == 0 || r.today.Server.Library == "" {
		return nil, nil
	}
	session := r.stages.openFetch(r.ctx, r.workload, r.common, r.fetchOptions(r.server, r.situation.Network))
	defer session.Close()
	timed := r.wantsLibraries()
	if err := cmp.Or(r.timeLibraries(timed), r.fetchFromTarget()); err != nil {
		return nil, err
	}
	tried := map[advice.Case]bool{}
	var expected []advice.Case
	for round := 0; ; {
		if decision, err = r.decide(r.current(), advice.Decide); decision == nil || err != nil {
			return nil, err
		}
		if decision.NeedsLibraries() && !timed {
			timed = true
			if err := r.timeLibraries(true); err != nil {
				return nil, err
			}
			continue
		}
		wanted := r.wanted(decision)
		fresh := slices.DeleteFunc(slices.Clone(wanted), func(c advice.Case) bool { return tried[c] })
		// A busy spell alone can overturn an estimate, so what it was made of gets a second chance.
		if essential := decision.Essential(); round == 0 {
			expected = slices.DeleteFunc(essential, func(c advice.Case) bool { return !r.canRun(c) })
		} else if round == 1 && slices.ContainsFunc(expected, func(c advice.Case) bool { return !slices.Contains(essential, c) }) {
			fresh = append(fresh, expected...)
		}
		if round++; len(fresh) == 0 || round > mostRounds {
			return decision, nil
		}
		for _, c := range fresh {
			tried[c] = true
		}
		if err := r.measure(session, fresh, wanted); err != nil {
			return nil, err
		}
	}
}

// wanted returns the cases that a decision asks for, and that this rig can run.
func (r *rig) wanted(decision *advice.Decision) []advice.Case {
	headline, cases := r.payloads[0].Name, decision.Essential()
	if r.common.Effort.Everything {
		cases = append(cases, decision.Everything()...)
	}
	cases = append(cases, slices.DeleteFunc(decision.Evidence(), func(c advice.Case) bool { return c.Payload != headline })...)
	cases = append(cases, r.named(decision.Codings())...)
	// The same body uncompressed shows a codec's time apart from the compressor's, and the CPU behind a CDN.
	for _, c := range cases {
		if c.Payload == headline || r.today.Compressing.Role == stack.CDN || !r.canCode(c) {
			c.Coding = results.Uncompressed
			cases = append(cases, c)
		}
	}
	return slices.DeleteFunc(lists.Unique(cases), func(c advice.Case) bool { return !r.canRun(c) })
}

// named returns the cases of the formats and libraries that the user named, who wants to see them.
func (r *rig) named(codings []results.Coding) (cases []advice.Case) {
	if len(r.filters.Formats)+len(r.filters.Libraries) == 0 {
		return nil
	}
	for _, client := range r.clientNames() {
		for _, setup := range r.usualPairs(r.server, r.clientEnd(client), r.payloads[0]) {
			for _, setup.Coding = range codings {
				cases = append(cases, advice.Case{Payload: r.payloads[0].Name, Client: client, Setup: setup})
			}
		}
	}
	return cases
}

func (r *rig) payload(name string) (workload.Payload, bool) {
	return lists.First(slices.Concat(r.payloads, r.common.Payloads[min(1, len(r.common.Payloads)):]), func(p workload.Payload) bool { return p.Name == name })
}

func (r *rig) canRun(c advice.Case) bool {
	_, measured := r.payload(c.Payload)
	switches := (c.Validation == "" || slices.Contains(r.server.Features, contract.FeatureETag)) &&
		(!c.AsSent || slices.Contains(r.server.Features, contract.FeatureAsSent))
	return measured && r.canCode(c) && (switches || r.server.Language.Server == nil)
}

// canCode reports whether both ends here have the case's coding. Where they don't, it stays an estimate.
func (r *rig) canCode(c advice.Case) bool {
	payload, _ := r.payload(c.Payload)
	library, _ := r.clientEnd(c.Client).Find(c.ClientLibrary)
	if r.clientLacks(library.Runner.Language, c.Coding, payload.Direction) != "" {
		return false
	}
	if r.stack.Service.Proxy == "" || payload.Direction == results.Request || c.Coding == results.Uncompressed {
		return serverLacks(r.server.Language, c.Coding, payload.Direction) == ""
	}
	return slices.ContainsFunc(r.today.proxy.Compressors, func(own stack.Compressor) bool {
		return own.Compression == c.Compression && own.Library == c.Compressor
	})
}

// measure fetches the fresh cases, and puts all that are wanted under load. Load rows compare fairly only where
// they took turns, so each round replaces those that it repeats.
func (r *rig) measure(session fetcher, fresh, wanted []advice.Case) error {
	var batches []fetch.Batch
	for _, group := range lists.GroupBy(fresh, func(c advice.Case) [2]string { return [2]string{c.Payload, c.Client} }) {
		b := fetch.Batch{Client: r.clientEnd(group[0].Client)}
		b.Payload, _ = r.payload(group[0].Payload)
		for _, c := range group {
			b.Setups = append(b.Setups, c.Setup)
		}
		b.Setups = r.verified(b.Payload, b.Client, b.Setups)
		batches = append(batches, b)
	}
	budget := r.common.Effort.Run.Fetch * time.Duration(len(r.situation.Network.Networks))
	err := session.Measure(batches, budget)
	r.Rows.Fetches = slices.DeleteFunc(r.Rows.Fetches, func(row results.Fetch) bool { return row.Server != results.TargetServer })
	if err := r.keep(session.Rows(), err); err != nil {
		return err
	}
	r.Rows.Fetches = leastDisturbed(r.Rows.Fetches)
	r.noteBroken(fresh)
	return r.load(wanted)
}

// leastDisturbed keeps the quicker row where a case was fetched twice, since a busy machine only ever adds time.
func leastDisturbed(rows []results.Fetch) (kept []results.Fetch) {
	key := func(row results.Fetch) [6]any {
		return [6]any{row.Payload, row.Server, row.Client, row.Setup(), row.Network, row.Connection}
	}
	for _, same := range lists.GroupBy(rows, key) {
		kept = append(kept, slices.MinFunc(same, func(a, b results.Fetch) int { return cmp.Compare(a.MedianMS, b.MedianMS) }))
	}
	return kept
}

// noteBroken takes what was new in a failed case out of the running, or its estimate could still be advised.
func (r *rig) noteBroken(cases []advice.Case) {
	fetched := func(alike func(results.Fetch) bool) bool { return slices.ContainsFunc(r.Rows.Fetches, alike) }
	for _, c := range cases {
		if fetched(func(row results.Fetch) bool {
			return row.Payload == c.Payload && row.Client == c.Client && row.Setup() == c.Setup
		}) {
			continue
		}
		onPayload := func(same func(results.Setup) bool) bool {
			return fetched(func(row results.Fetch) bool { return row.Payload == c.Payload && same(row.Setup()) })
		}
		serverWorks := onPayload(func(s results.Setup) bool { return s.ServerLibrary == c.ServerLibrary })
		clientWorks := onPayload(func(s results.Setup) bool { return s.ClientLibrary == c.ClientLibrary })
		codingWorks := onPayload(func(s results.Setup) bool { return s.Coding == c.Coding })
		r.broken[r.server.Language.Name+" "+c.ServerLibrary] = r.broken[r.server.Language.Name+" "+c.ServerLibrary] || !serverWorks
		r.broken[c.Client+" "+c.ClientLibrary] = r.broken[c.Client+" "+c.ClientLibrary] || !clientWorks
		coding := fmt.Sprint(c.Coding)
		r.broken[coding] = r.broken[coding] || serverWorks && clientWorks && !codingWorks
	}
}

func (r *rig) load(cases []advice.Case) error {
	if r.server.Language.Server == nil {
		r.skip("load with the "+r.server.Language.Name+" server", "there is no "+r.server.Language.Name+" server", "use --server go")
		return nil
	}
	var tests []load.Test
	count := 0
	for _, group := range lists.GroupBy(cases, func(c advice.Case) string { return c.Payload }) {
		payload, _ := r.payload(group[0].Payload)
		settings, err := load.Settings(r.workload, load.Demand{Payloads: []workload.Payload{payload}})
		if err != nil {
			return err
		}
		test := r.test(r.server, settings[0], variantsOf(group), r.situation.Pressure)
		// One handler with no codec shows the floor. A server with a JIT would take too long to warm it.
		showsFloor := payload.Name == r.payloads[0].Name && r.server.Language.Server.WarmUp.Time <= time.Second
		test.Variants = slices.DeleteFunc(test.Variants, func(v load.Variant) bool {
			return v.ServerLibrary == results.FloorLibrary && (!showsFloor || v.Format != r.today.Format)
		})
		r.Rows.Loads = slices.DeleteFunc(r.Rows.Loads, func(row results.Load) bool {
			return row.Payload == payload.Name && slices.Contains(test.Variants, load.Variant{Setup: row.Setup(), Objects: row.Objects})
		})
		tests, count = append(tests, test), count+len(test.Variants)
	}
	length := r.common.Effort.Run.Load
	if count > fullLoads && !r.common.Effort.Everything {
		length = length * fullLoads / time.Duration(count)
	}
	return r.drive(r.server, load.Options{Length: length, Together: true}, tests)
}

func variantsOf(cases []advice.Case) (variants []load.Variant) {
	for _, c := range cases {
		c.ClientLibrary = ""
		variants = append(variants, load.Variant{Setup: c.Setup})
	}
	return lists.Unique(variants)
}

// onHeadline returns what a decision rests on for the heaviest payload.
func (r *rig) onHeadline(decision *advice.Decision) []advice.Case {
	return slices.DeleteFunc(r.wanted(decision), func(c advice.Case) bool { return c.Payload != r.payloads[0].Name })
}

// otherPayloads measures the same set-ups on the further payloads that the user named.
func (r *rig) otherPayloads(decision *advice.Decision) error {
	if len(r.workload.Endpoints) > 0 || len(r.common.Payloads) == 1 {
		return nil
	}
	var cases []advice.Case
	for _, payload := range r.common.Payloads[1:] {
		for _, c := range r.onHeadline(decision) {
			c.Payload, c.AsSent = payload.Name, false
			cases = append(cases, c)
		}
	}
	session, earlier := r.stages.openFetch(r.ctx, r.workload, r.common, r.fetchOptions(r.server, r.situation.Network)), r.Rows.Fetches
	defer session.Close()
	r.Rows.Fetches = nil
	err := r.measure(session, lists.Unique(cases), cases)
	r.Rows.Fetches = append(earlier, r.Rows.Fetches...)
	return err
}

// driveAsked runs the load that the user's flags describe: on their own server if they named one, and otherwise
// on what the advice rests on and on each format.
func (r *rig) driveAsked(settings []load.Setting, decision *advice.Decision) error {
	pressure := r.situation.Pressure
	switch {
	case len(settings) == 0:
		return nil
	case r.stack.Target != nil:
		r.filters.Formats, r.filters.Codings = Filter{r.today.Format}, []results.Coding{r.today.Endpoints[0].Coding}
		return r.loadTarget(pressure, settings)
	case r.server.Language.Server == nil:
		return nil
	}
	// The user's setting decides the transport, and may be for any payload.
	variants := variantsOf(r.onHeadline(decision))
	for i := range variants {
		variants[i].Transport, variants[i].Handling = "", results.Handling{}
	}
	var tests []load.Test
	for _, setting := range settings {
		tests = append(tests, r.test(r.server, setting, append(slices.Clone(variants), r.usualVariants(r.server, setting)...), pressure))
	}
	return r.drive(r.server, pressure.Options, tests)
}
