package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stage/codec"
	"whichwire/internal/stage/load"
	"whichwire/internal/stage/size"
	"whichwire/internal/verdict"
	"whichwire/internal/workload"
)

// Situation is what `run` is asked.
type Situation struct {
	// Languages have their codecs timed besides the server's and the clients'.
	Languages []string
	Baseline  Baseline
	// Question has the traffic, margin, goal and prices. Run fills in the rest.
	Question results.Question
	Network  Network
	Pressure Pressure
	// Tell shows the user a line at once.
	Tell func(string)
}

// run is the state of one Run.
type run struct {
	*Plan
	Situation
	server  serverEnd
	session fetcher
	// headline is the payload that the libraries are chosen on. weighed starts with it, and has the others
	// whose set-ups are measured.
	headline workload.Payload
	weighed  []workload.Payload
	// setups holds each client's candidates.
	setups map[string][]results.Setup
	// seen is the compression that the target answered with.
	seen results.Coding
	// settings is the load that the user asked for, if any.
	settings []load.Setting
}

// Answer is what Run adds to the rows.
type Answer struct {
	// Question is nil where the run ended before it was settled.
	Question       *results.Question
	Recommendation *results.Recommendation
	Verdict        []results.Advice
	Endpoints      []results.Endpoint
}

// Run measures what it takes to give one recommendation.
func (p *Plan) Run(s Situation) (answer Answer, err error) {
	x := &run{Plan: p, Situation: s, setups: map[string][]results.Setup{}}
	p.advising, x.weighed = true, x.payloadsToWeigh()
	x.headline, answer.Endpoints = x.weighed[0], p.workload.Endpoints
	err = p.inOrder(x.checkLoad, x.showSizes, x.buildEnds, x.findToday, x.sizes, x.codecs, x.compressors, x.weighSetups, func() error {
		if x.lean() {
			p.warn("fewer-rows", "--quick times only what the recommendation rests on. Leave it out for one-field reads, and for every format under load.")
		}
		whole := x.soFar()
		answer.Verdict = verdict.Decide(whole)
		if answer.Recommendation, answer.Endpoints = verdict.Recommend(whole); answer.Recommendation == nil {
			p.warn("no-recommendation", "There is no recommendation, since what you run today couldn't be measured. See the skipped and failed rows.")
		}
		return nil
	})
	if x.Question.Payload != "" {
		answer.Question = &x.Question
	}
	return answer, err
}

// lean reports whether to leave out the timings that the recommendation doesn't rest on. A user who names
// formats, libraries or a load wants to see them.
func (x *run) lean() bool {
	return x.common.Effort.Lean && len(x.filters.Formats)+len(x.filters.Libraries)+len(x.settings) == 0
}

// soFar is the results as they stand, for the verdict to look at.
func (x *run) soFar() *results.Results {
	r := &results.Results{Workload: x.workload.Describe(), Question: &x.Question, Endpoints: x.workload.Endpoints}
	r.Add(results.Rows{Warnings: x.workload.Warnings})
	if r.Add(x.Rows); x.session != nil {
		r.Add(x.session.Rows())
	}
	return r
}

const (
	// An API's heaviest bodies are timed until they make up timedShare of its bytes, or number mostTimed.
	timedShare = 0.8
	mostTimed  = 3
)

func (x *run) payloadsToWeigh() []workload.Payload {
	if len(x.workload.Endpoints) == 0 {
		return x.common.Payloads
	}
	return x.workload.Payloads[:min(len(x.workload.Payloads), mostTimed)]
}

// keepTheWeight drops the timed endpoints that add little, now that their sizes are known.
func (x *run) keepTheWeight() {
	var all float64
	weights := make([]float64, len(x.workload.Endpoints))
	for i, endpoint := range x.workload.Endpoints {
		weights[i] = endpoint.Weight * float64(x.plainBytes(endpoint.Payload, x.Question.Format))
		all += weights[i]
	}
	covered := 0.0
	for i := 0; i < min(len(weights), len(x.weighed)) && !x.common.Effort.Everything; i++ {
		if covered += weights[i]; covered >= timedShare*all {
			x.weighed = x.weighed[:i+1]
		}
	}
}

func (x *run) plainBytes(payload, format string) int {
	row, _ := first(x.Rows.Sizes, func(row results.Size) bool {
		return row.Payload == payload && row.Format == format && row.Compression == compress.None
	})
	return row.Bytes
}

// checkLoad finds a wrong scenario now, and not after the other stages.
func (x *run) checkLoad() error {
	settings, err := x.checkedSettings(x.Pressure)
	if len(settings) > 0 && (len(x.Pressure.Demand.Scenarios) > 0 || x.Pressure.Options.CapacityP99 > 0 || !reflect.ValueOf(x.Pressure.Demand.Overrides).IsZero()) {
		x.settings = settings
	}
	return err
}

// showSizes gives the user something to read while the first build runs.
func (x *run) showSizes() error {
	var parts []string
	for _, f := range x.filters.formats() {
		if bytes, err := size.Plain(x.headline, f); err == nil { // the size stage reports a failure
			parts = append(parts, f.Name+" "+units.Bytes(float64(bytes)))
		}
	}
	x.Tell(fmt.Sprintf("Sizes of %s, uncompressed: %s", x.headline.InWords(), strings.Join(parts, ", ")))
	return nil
}

func (x *run) languages() []string {
	return unique(slices.Concat([]string{x.stack.Service.Language}, x.clientLanguages(), x.Languages))
}

func (x *run) buildEnds() error {
	language, err := lang.Find(x.stack.Service.Language, x.common.Adapters)
	if err != nil {
		return err
	}
	if language.Server != nil && language.Server.GRPC {
		x.stack.Service.GRPCListen = ":0"
	}
	if err := x.build(x.languages(), &x.server); err != nil {
		return err
	}
	return x.checkLibraries(append(x.endsOf(x.languages()), x.server.End)...)
}

// codings are those that the server is weighed with. Each of today's is among them.
func (x *run) codings() []results.Coding {
	return withUncompressed(x.filters.codings(abilities(x.server.Language).Codings))
}

func (x *run) sizes() error {
	all := x.common
	all.Payloads = x.workload.Payloads
	if err := x.keep(size.Run(x.ctx, all, x.filters.formats(), x.codings())); err != nil {
		return err
	}
	x.keepTheWeight()
	return nil
}

func (x *run) codecs() error {
	payloads := x.weighed
	if len(x.workload.Endpoints) > 0 && !x.common.Effort.Everything {
		payloads = payloads[:1]
	}
	for _, payload := range payloads {
		options, wanted := codec.Options{Budget: x.common.Effort.Run.Codec}, x.worthTiming(payload)
		if !x.common.Effort.Everything {
			options.Settled = x.settled(payload)
		}
		if err := x.timeCodecs(payload, options, x.entries(payload, x.languages(), wanted)); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(x.Rows.Codecs, func(row results.Codec) bool { return len(row.SamplesNS) < x.common.Effort.Launches }) {
		x.warn("fewer-launches", "Libraries that couldn't change the answer got fewer samples. `whichwire codec` and --thorough give them all.")
	}
	return nil
}

func (x *run) compressors() error {
	timed := x.common
	if timed.Payloads = x.weighed; !timed.Effort.Everything {
		// The set-ups' own compression is timed at their ends, so these rows are only context.
		timed.Payloads, timed.Effort.Launches, timed.Effort.Batch = x.weighed[:1], max(1, timed.Effort.Launches/3), min(timed.Effort.Batch, timed.Effort.WarmUp)
	}
	return x.keep(x.stages.compressors(x.ctx, timed, x.filters.formats(), x.codings()))
}

func (x *run) direction() string { return cmp.Or(x.headline.Direction, results.Reply) }
