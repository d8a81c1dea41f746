package plan

import (
	"slices"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/stage/load"
	"whichwire/internal/verdict"
	"whichwire/internal/workload"
)

// mostRounds bounds the times that a measurement may overturn an estimate and so call for another.
const mostRounds = 4

// weighSetups estimates every candidate from its parts, and then measures whole those that the answer
// rests on, until the answer rests on nothing else.
func (x *run) weighSetups() error {
	if len(x.Question.Clients) == 0 || len(x.server.Libraries) == 0 {
		return nil
	}
	x.session = x.stages.openFetch(x.ctx, x.workload, x.common, x.fetchOptions(x.server, x.Network))
	defer func() {
		x.finishFetching(x.session)
		x.session = nil
	}()
	if err := x.estimate(x.headline); err != nil {
		return err
	}
	var tried, shortlist []verdict.Case
	for round := range mostRounds {
		var essential []verdict.Case
		essential, shortlist = verdict.Shortlist(x.soFar(), x.weighedNames())
		if !slices.ContainsFunc(essential, func(c verdict.Case) bool { return !slices.Contains(tried, c) }) {
			break
		}
		for _, payload := range x.weighed {
			cases := of(payload, essential)
			fresh := slices.ContainsFunc(cases, func(c verdict.Case) bool { return !slices.Contains(tried, c) })
			if payload.Name == x.headline.Name {
				cases = x.widened(of(payload, shortlist))
			} else if round == 0 && len(x.weighed) > 1 {
				continue // the first measurements may yet change the advice
			}
			if !fresh {
				continue
			}
			if err := x.measure(payload, cases); err != nil {
				return err
			}
			tried = append(tried, cases...)
		}
	}
	return x.inOrder(func() error { return x.otherPayloads(shortlist) }, x.fetchFromTarget, func() error { return x.askedLoad(shortlist) })
}

// weighedNames lists the payloads that the recommendation is about.
func (x *run) weighedNames() (names []string) {
	for _, payload := range x.weighed {
		names = append(names, payload.Name)
	}
	return names
}

func of(payload workload.Payload, cases []verdict.Case) []verdict.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c verdict.Case) bool { return c.Payload != payload.Name })
}

func (x *run) estimate(payload workload.Payload) error {
	for _, client := range x.Question.Clients {
		end := x.clientEnd(client.Name)
		if x.setups[client.Name] == nil {
			x.setups[client.Name] = x.candidates(client)
		}
		if err := x.session.Estimate(payload, end, x.able(payload, client.Name, x.setups[client.Name]), x.common.Effort.Run.Fetch/3); err != nil {
			return err
		}
	}
	return nil
}

// able keeps the set-ups whose two ends can carry a payload.
func (x *run) able(payload workload.Payload, client string, setups []results.Setup) []results.Setup {
	end := x.clientEnd(client)
	return x.verified(payload, end, slices.DeleteFunc(slices.Clone(setups), func(s results.Setup) bool {
		serverLibrary, _ := x.server.Find(s.ServerLibrary)
		clientLibrary, _ := end.Find(s.ClientLibrary)
		lacks := serverLacks(x.server.Language, s.Coding, payload.Direction) + x.clientLacks(clientLibrary.Runner.Language, s.Coding, payload.Direction)
		return lacks != "" || !x.carries(x.server.End, serverLibrary, payload) || !x.carries(end, clientLibrary, payload)
	}))
}

// widened adds every other candidate, where the user has asked for everything or has named the libraries.
func (x *run) widened(cases []verdict.Case) []verdict.Case {
	for _, client := range x.Question.Clients {
		for _, setup := range x.setups[client.Name] {
			if x.common.Effort.Everything || len(x.filters.Libraries) > 0 {
				cases = append(cases, verdict.Case{Payload: x.headline.Name, Client: client.Name, Setup: setup})
			}
		}
	}
	return unique(cases)
}

// measure gives the cases their own fetch and load rows.
func (x *run) measure(payload workload.Payload, cases []verdict.Case) error {
	budget := x.common.Effort.Run.Fetch * time.Duration(len(x.Network.Networks))
	for _, client := range x.Question.Clients {
		var setups []results.Setup
		for _, c := range cases {
			if c.Client == client.Name {
				setups = append(setups, c.Setup)
			}
		}
		if err := x.session.Measure(payload, x.clientEnd(client.Name), x.able(payload, client.Name, setups), budget); err != nil {
			return err
		}
	}
	if x.server.Language.Server == nil {
		x.skip("load with the "+x.server.Language.Name+" server", "there is no "+x.server.Language.Name+" server", "use --server go")
		return nil
	}
	settings, err := load.Settings(x.workload, load.Demand{Payloads: []workload.Payload{payload}})
	if err != nil {
		return err
	}
	variants := variantsOf(cases)
	loaded := slices.ContainsFunc(x.Rows.Loads, func(row results.Load) bool { return row.Payload == payload.Name })
	if payload.Name == x.headline.Name && !loaded {
		variants = append(variants, x.forComparison()...)
	}
	test := x.test(x.server, settings[0], variants, Pressure{NoFloor: x.Pressure.NoFloor || loaded || payload.Name != x.headline.Name})
	test.Variants = slices.DeleteFunc(test.Variants, func(v load.Variant) bool {
		return v.ServerLibrary == results.FloorLibrary && v.Format != x.Question.Format && !x.common.Effort.Everything
	})
	// Rows compare fairly only where they took turns, so a later round replaces those that it repeats.
	x.Rows.Loads = slices.DeleteFunc(x.Rows.Loads, func(row results.Load) bool {
		return row.Payload == payload.Name && slices.Contains(test.Variants, load.Variant{Setup: row.Setup(), Objects: row.Objects})
	})
	return x.drive(x.server, load.Options{Length: x.common.Effort.Run.Load}, []load.Test{test})
}

func variantsOf(cases []verdict.Case) (variants []load.Variant) {
	for _, c := range cases {
		c.ClientLibrary = ""
		variants = append(variants, load.Variant{Setup: c.Setup})
	}
	return unique(variants)
}

// forComparison is what a reader looks for beside the shortlist: each format uncompressed, with the usual
// Protobuf library beside the fastest, and that one on generated types too. A server with a JIT takes so
// long to warm each library that it gets only today's format and Protobuf, as does a lean run.
func (x *run) forComparison() (variants []load.Variant) {
	onlyMain := x.server.Language.Server.WarmUp.Time > time.Second || x.lean()
	for _, f := range x.filters.formats() {
		c := x.contendersOf(x.server.End, f.Name, serverWork(x.headline), x.Question.ServerLibrary)
		main := f.Name == x.Question.Format || f.Name == format.Protobuf
		if c.usual == "" || onlyMain && !main || len(x.filters.Libraries) > 0 && len(c.named) == 0 {
			continue
		}
		libraries := append([]string{c.fastest}, c.named...)
		if main {
			libraries = c.all()
		}
		for _, library := range libraries {
			variants = append(variants, load.Variant{Setup: results.Setup{Format: f.Name, Coding: results.Uncompressed, ServerLibrary: library}})
		}
		if f.Name == format.Protobuf && x.Question.Objects == results.Plain {
			variants = append(variants, load.Variant{Setup: results.Setup{Format: f.Name, Coding: results.Uncompressed, ServerLibrary: c.fastest}, Objects: results.Generated})
		}
	}
	return variants
}

// otherPayloads measures the headline's shortlist on the further payloads that the user named.
func (x *run) otherPayloads(shortlist []verdict.Case) error {
	if len(x.workload.Endpoints) > 0 {
		return nil
	}
	for _, payload := range x.weighed[1:] {
		x.session.Release()
		if err := x.inOrder(func() error { return x.estimate(payload) }, func() error { return x.measure(payload, x.widened(shortlist)) }); err != nil {
			return err
		}
	}
	return nil
}

// askedLoad runs the load that the user's flags describe: on their own server if they named one, and
// otherwise on the shortlist and each format.
func (x *run) askedLoad(shortlist []verdict.Case) error {
	if len(x.settings) == 0 || x.stack.Target == nil && x.server.Language.Server == nil {
		return nil
	}
	if x.stack.Target != nil {
		x.filters.Formats, x.filters.Codings = Filter{x.Question.Format}, x.filters.Codings[:1]
		return x.loadTarget(x.Pressure, x.settings)
	}
	// The user's setting decides the transport and the objects.
	variants := slices.DeleteFunc(append(variantsOf(x.widened(of(x.headline, shortlist))), x.forComparison()...), func(v load.Variant) bool {
		return v.Transport == results.GRPC || v.Objects != ""
	})
	for i := range variants {
		variants[i].Transport = ""
	}
	var tests []load.Test
	for _, setting := range x.settings {
		tests = append(tests, x.test(x.server, setting, variants, x.Pressure))
	}
	return x.drive(x.server, x.Pressure.Options, tests)
}
