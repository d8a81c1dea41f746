package verdict

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
)

// decision is a question with its candidates weighed.
type decision struct {
	*evidence
	rules
	results *results.Results
	// all has every candidate, and allowed those that may be advised.
	all, allowed   []*candidate
	today, advised *candidate
	// holes names what wasn't measured, and without which a migration can't be judged.
	holes []string
}

// decide returns nil where there is no question, or no row for what the user runs today.
func decide(r *results.Results, connection string, idle bool) *decision {
	if r.Question == nil || len(r.Question.Clients) == 0 {
		return nil
	}
	d := &decision{evidence: gather(r, connection), results: r, rules: rules{r.Question.Goal, r.Question.Margin, r.Question.Traffic, 1}}
	d.idle, d.holes = idle, holes(r)
	if d.all = d.candidates(d.risks); len(d.all) == 0 {
		return nil
	}
	d.allowed = slices.DeleteFunc(slices.Clone(d.all), func(c *candidate) bool { return c.effort >= migrating && len(d.holes) > 0 })
	d.today, d.advised = d.all[0], d.choose(d.allowed)
	return d
}

// holes lists the cheaper steps that weren't measured.
func holes(r *results.Results) (missing []string) {
	q := r.Question
	if q.Format == "" {
		return nil // the file predates the record of what was left out
	}
	var without []string
	for _, client := range q.Clients {
		if !slices.ContainsFunc(r.Fetches, func(row results.Fetch) bool {
			return row.Client == client.Name && row.Format == q.Format && row.Compression != uncompressed
		}) {
			without = append(without, client.Name)
		}
	}
	if len(without) == len(q.Clients) {
		missing = append(missing, "compression")
	} else if len(without) > 0 {
		missing = append(missing, "compression with the "+list(without)+" client")
	}
	if len(q.Unweighed) > 0 {
		missing = append(missing, "a faster "+formatName(q.Format)+" library")
	}
	return missing
}

// Recommend gives the one set-up to deploy, and an API's endpoints ranked by what they would save. The
// recommendation is nil where today's set-up has no rows. Its next steps are the caller's to add.
func Recommend(r *results.Results) (*results.Recommendation, []results.Endpoint) {
	d := decide(r, "warm", false)
	if d == nil {
		return nil, r.Endpoints
	}
	recommendation := &results.Recommendation{
		Advice: efforts[d.advised.effort].advice, Setup: d.advised.Setup,
		Text: d.text(), Label: d.label(), Reasons: d.reasons(), Confidence: d.confidence(), Work: d.work(), Caveats: d.caveats(),
		Today: d.outcomeOf(d.today, everyone, everyone), Advised: d.outcomeOf(d.advised, everyone, everyone),
	}
	if len(d.endpoints) > 1 && d.advised.Compression != uncompressed {
		recommendation.MinBytes = leastCompressed
	}
	for j, client := range d.Clients {
		recommendation.Clients = append(recommendation.Clients, results.ClientAdvice{
			Client: client.Name, Share: client.Share, Today: d.outcomeOf(d.today, everyone, j), Advised: d.outcomeOf(d.advised, everyone, j),
		})
	}
	return recommendation, d.rankEndpoints()
}

// Shortlist returns the cases that the answer rests on, for the given payloads: today's, the advised
// set-up's, that of the compression it displaced, and the best of each other effort. Essential are those of the first two.
func Shortlist(r *results.Results, payloads []string) (essential, all []Case) {
	d := decide(r, "warm", false)
	if d == nil {
		return nil, nil
	}
	casesOf := func(candidates ...*candidate) (cases []Case) {
		for _, c := range candidates {
			for _, part := range slices.Concat(c.parts...) {
				if slices.Contains(payloads, part.Payload) && !slices.Contains(cases, part.Case) {
					cases = append(cases, part.Case)
				}
			}
		}
		return cases
	}
	preferred, _ := first(d.all, func(c *candidate) bool {
		setup := c.Setup
		setup.Coding = d.advised.Coding
		return setup == d.advised.Setup && c.effort == d.advised.effort
	})
	listed := []*candidate{d.today, d.advised, preferred}
	for e := compressing; e <= movingToGRPC; e++ {
		if rival := d.rival(e); rival != nil {
			listed = append(listed, rival)
		}
	}
	return casesOf(d.today, d.advised), casesOf(listed...)
}

// rival is the candidate that stands for an effort. It keeps the advised compression where it can, so
// that it shows what that step alone would add. It is nil where the effort has none.
func (d *decision) rival(e effort) *candidate {
	ofEffort := slices.DeleteFunc(slices.Clone(d.all), func(c *candidate) bool { return c.effort != e })
	ofEffort = preferring(ofEffort, func(c *candidate) bool { return c.Coding == d.advised.Coding })
	if len(ofEffort) == 0 {
		return nil
	}
	// People ask about the best-known format, and a measurement is worth more than an estimate, so
	// another takes the place of those only by a clear lead.
	known := d.lowest(preferring(preferring(ofEffort, func(c *candidate) bool { return c.Format == ofEffort[0].Format }), (*candidate).measured))
	if best := d.lowest(ofEffort); d.beats(best, known) {
		return best
	}
	return known
}

// preferring returns the candidates that are wanted, or all of them where none is.
func preferring(candidates []*candidate, wanted func(*candidate) bool) []*candidate {
	if !slices.ContainsFunc(candidates, wanted) {
		return candidates
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !wanted(c) })
}

// everyone, as an endpoint or a client, asks for the mean over all of them.
const everyone = -1

// outcomeOf is what one call takes. Across endpoints, a call's request and reply add up in cost, and
// share its wait.
func (e *evidence) outcomeOf(c *candidate, endpoint, client int) (o results.Outcome) {
	from, to := 0, len(e.endpoints)
	if endpoint != everyone {
		from, to = endpoint, endpoint+1
	}
	var bytes, bodies float64
	furthest := effort(-1)
	for i := from; i < to; i++ {
		for j, part := range c.parts[i] {
			weight := 1.0
			if endpoint == everyone {
				weight = e.endpoints[i].Weight
			}
			if client == everyone {
				weight *= e.Clients[j].Share
			} else if j != client {
				continue
			}
			if step := effortOf(e.today(part.Payload, e.Clients[j]).Setup, part.Setup); step > furthest {
				o.Setup, furthest = part.Setup, step
			}
			o.WaitMS += weight * part.waitMS.value
			o.ServerCPUUS += weight * part.cpuUS.value
			o.CostPerMillion += weight * e.costOf(part, e.endpoints[i]).value
			o.Estimated = o.Estimated || !part.whole
			bytes, bodies = bytes+weight*part.bytes, bodies+weight
		}
	}
	o.WaitMS, o.Bytes = o.WaitMS/cmp.Or(bodies, 1), int(math.Round(bytes))
	return o
}

// saver is the candidate whose saving ranks the endpoints. Where the advice is to stay, it is the best
// of those turned down.
func (d *decision) saver() *candidate {
	if d.advised != d.today {
		return d.advised
	}
	return d.lowest(d.all)
}

func (d *decision) rankEndpoints() []results.Endpoint {
	ranked, shares := slices.Clone(d.results.Endpoints), d.shares(d.today, d.saver())
	for at := range ranked {
		endpoint := &ranked[at]
		endpoint.Advice, endpoint.Format, endpoint.Share = results.Stay, d.Format, new(0.0)
		if i := slices.IndexFunc(d.endpoints, func(e results.Endpoint) bool { return e.Payload == endpoint.Payload }); i >= 0 {
			today, advised := d.outcomeOf(d.today, i, everyone), d.outcomeOf(d.advised, i, everyone)
			endpoint.Advice, endpoint.Format = efforts[d.effortAt(i)].advice, advised.Format
			endpoint.Share, endpoint.Today, endpoint.Advised = &shares[i], &today, &advised
		}
	}
	slices.SortStableFunc(ranked, func(a, b results.Endpoint) int { return cmp.Compare(*b.Share, *a.Share) })
	return ranked
}

// effortAt is the most that the advice asks of one endpoint.
func (d *decision) effortAt(endpoint int) (most effort) {
	for j, part := range d.advised.parts[endpoint] {
		most = max(most, effortOf(d.today.parts[endpoint][j].Setup, part.Setup))
	}
	return most
}
