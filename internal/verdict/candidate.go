package verdict

import (
	"cmp"
	"math"
	"slices"

	"whichwire/internal/results"
)

const (
	// leastCompressed is the size under which an API's bodies are left as they are. Below one packet,
	// compression saves no time.
	leastCompressed = 1024
	// worthShare is the part of a change's gain that the endpoints worth changing carry.
	worthShare = 0.9
)

// candidate is one set-up, applied to the whole API and to every client.
type candidate struct {
	// Setup is that of the largest client that takes it whole.
	results.Setup
	effort effort
	// parts has a row for each endpoint, and in it an estimate for each client.
	parts [][]estimate
	// wait is in milliseconds, with each endpoint counting by its share of the bytes, so that a frequent
	// poll can't hide a slow page. cost is in dollars a million calls.
	wait, cost figure
}

// measured reports whether the heaviest endpoint was measured whole, for every client.
func (c *candidate) measured() bool {
	return !slices.ContainsFunc(c.parts[0], func(part estimate) bool { return !part.whole })
}

// candidates returns today's first, then the others by effort and preference. It is empty where today
// has no rows.
func (e *evidence) candidates(risks func(*candidate) []string) []*candidate {
	e.endpoints = slices.DeleteFunc(e.endpoints, func(endpoint results.Endpoint) bool {
		_, found := e.find(e.today(endpoint.Payload, e.Clients[0]), endpoint.Direction)
		return !found
	})
	today := e.apply(func(now Case, _ results.Endpoint) []Case { return []Case{now} })
	if today == nil {
		return nil
	}
	today.Setup = e.today(e.Payload, e.Clients[0]).Setup
	all := []*candidate{today}
	for _, offer := range e.offers() {
		// No client changes its library, or those do that gain the margin, or all do that lose nothing.
		for _, leastGain := range []float64{1, e.Margin, -tie} {
			c := e.offering(offer, leastGain)
			if c != nil && c.effort > staying && !slices.ContainsFunc(all, func(other *candidate) bool { return slices.EqualFunc(c.parts, other.parts, sameCases) }) {
				all = append(all, c)
			}
		}
	}
	codings := append([]string{today.Compression}, compressionPreference...)
	changedEnds := func(c *candidate) (ends int) {
		for j, client := range e.Clients {
			if e.outcomeOf(c, everyone, j).ClientLibrary != client.Library {
				ends++
			}
		}
		if c.ServerLibrary != today.ServerLibrary {
			ends++
		}
		return ends
	}
	slices.SortStableFunc(all, func(a, b *candidate) int {
		return cmp.Or(
			cmp.Compare(a.effort, b.effort),
			cmp.Compare(position(formatPreference, a.Format), position(formatPreference, b.Format)),
			cmp.Compare(position(codings, a.Compression), position(codings, b.Compression)),
			cmp.Compare(a.Compressor, b.Compressor),
			cmp.Compare(changedEnds(a), changedEnds(b)),
			cmp.Compare(len(risks(a)), len(risks(b))),
		)
	})
	return all
}

func sameCases(a, b []estimate) bool {
	return slices.EqualFunc(a, b, func(a, b estimate) bool { return a.Case == b.Case })
}

// offers lists the server's side of each set-up. ProtoJSON takes a migration's effort and still sends
// JSON, so it is one only for those who use it.
func (e *evidence) offers() (offers []results.Setup) {
	for _, client := range e.Clients {
		for _, setup := range e.setups[client.Name] {
			if setup.ClientLibrary = ""; !slices.Contains(offers, setup) && (setup.Format != "protojson" || e.Format == setup.Format) {
				offers = append(offers, setup)
			}
		}
	}
	return offers
}

// offering is the API with the server making one offer. A server can negotiate, so a client that lacks
// the format or the compression, or gains too little by it, keeps what it has.
func (e *evidence) offering(offer results.Setup, leastGain float64) *candidate {
	taken := map[string]results.Setup{}
	var lead results.Setup
	for _, client := range slices.Backward(e.Clients) {
		if taken[client.Name] = e.takenBy(client, offer, leastGain); taken[client.Name].Format == offer.Format && taken[client.Name].Coding == offer.Coding {
			lead = taken[client.Name]
		}
	}
	if lead.Transport != offer.Transport || lead.ServerLibrary != offer.ServerLibrary {
		return nil
	}
	choices := func(now Case, endpoint results.Endpoint) []Case {
		changed, compressed := now, now
		changed.Setup, compressed.Coding = taken[now.Client], taken[now.Client].Coding
		if len(e.endpoints) > 1 && e.plainBytes(endpoint.Payload) < leastCompressed && offer.Compression != uncompressed {
			changed.Coding, compressed.Coding = now.Coding, now.Coding
		}
		return []Case{changed, compressed, now}
	}
	c := e.apply(choices)
	if c != nil && c.effort > compressing && len(e.endpoints) > 1 {
		lesser := e.apply(func(now Case, endpoint results.Endpoint) []Case { return choices(now, endpoint)[1:] })
		c = e.whereItPays(c, lesser)
	}
	if c == nil || !slices.ContainsFunc(slices.Concat(c.parts...), func(part estimate) bool { return part.Setup == lead }) {
		return nil
	}
	c.Setup = lead
	return c
}

func (e *evidence) takenBy(client results.Client, offer results.Setup, leastGain float64) results.Setup {
	today := e.today(e.Payload, client)
	rowOf := func(s results.Setup) results.Fetch { return e.fetches[Case{e.Payload, client.Name, s}] }
	kept := today.Setup
	if !slices.ContainsFunc(e.setups[client.Name], func(s results.Setup) bool { return s.Coding == offer.Coding }) {
		offer.Coding = today.Coding
	}
	kept.Coding = offer.Coding
	able := slices.DeleteFunc(slices.Clone(e.setups[client.Name]), func(s results.Setup) bool {
		library := s.ClientLibrary
		s.ClientLibrary = ""
		return s != offer || leastGain >= 1 && library != client.Library
	})
	if len(able) == 0 {
		return kept
	}
	// Work is timed with no link, so it tells libraries apart more steadily than the whole wait does.
	best := slices.MinFunc(able, func(a, b results.Setup) int {
		return cmp.Compare(work(rowOf(a))-serverWork(rowOf(a)), work(rowOf(b))-serverWork(rowOf(b)))
	})
	stays, mayStay := rowOf(kept).MedianMS, len(e.Clients) > 1 && best.ClientLibrary != client.Library && (leastGain > 0 || e.Goal != results.GoalCost)
	if mayStay && stays > 0 && rowOf(best).MedianMS > (1-leastGain)*stays {
		return kept
	}
	return best
}

// apply gives each endpoint and client the first of its choices that the rows speak of. It returns nil
// where one has none.
func (e *evidence) apply(choices func(today Case, endpoint results.Endpoint) []Case) *candidate {
	parts := make([][]estimate, len(e.endpoints))
	for i, endpoint := range e.endpoints {
		for j, client := range e.Clients {
			for _, c := range choices(e.today(endpoint.Payload, client), endpoint) {
				if part, found := e.find(c, endpoint.Direction); found {
					parts[i] = append(parts[i], part)
					break
				}
			}
			if len(parts[i]) <= j {
				return nil
			}
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return e.sum(parts)
}

func (e *evidence) sum(parts [][]estimate) *candidate {
	c := &candidate{parts: parts}
	var allBytes float64
	for i, endpoint := range e.endpoints {
		bytes := endpoint.Weight * (e.plainBytes(endpoint.Payload) + 1)
		allBytes += bytes
		for j, client := range e.Clients {
			part := parts[i][j]
			part.waitMS, part.cpuUS = part.waitMS.plus(exact(part.standInMS)), part.cpuUS.plus(exact(part.standInUS))
			c.wait = c.wait.plus(part.waitMS.times(bytes * client.Share))
			c.cost = c.cost.plus(e.costOf(part, endpoint).times(endpoint.Weight * client.Share))
			c.effort = max(c.effort, effortOf(e.today(endpoint.Payload, client).Setup, part.Setup))
		}
	}
	c.wait = c.wait.times(1 / max(allBytes, math.SmallestNonzeroFloat32))
	return c
}

// costOf is the dollars for a million requests. Bytes that the server receives are free.
func (e *evidence) costOf(part estimate, endpoint results.Endpoint) figure {
	cost := part.cpuUS.times(e.PriceCPU / 3600)
	if endpoint.Direction == results.Request {
		return cost
	}
	return cost.plus(exact(part.bytes * e.PriceEgress / 1000))
}

// whereItPays keeps a change on the few endpoints that carry its gain, and leaves the rest to the lesser one.
func (e *evidence) whereItPays(change, lesser *candidate) *candidate {
	shares, parts := e.shares(lesser, change), slices.Clone(lesser.parts)
	order := make([]int, len(shares))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	covered := 0.0
	for _, i := range order {
		if covered < worthShare {
			parts[i], covered = change.parts[i], covered+shares[i]
		}
	}
	return e.sum(parts)
}

// shares gives each endpoint's part of what one candidate saves over another: the mean of its parts of
// the wait and of the cost saved. Where nothing is saved, they are the parts of the bytes.
func (e *evidence) shares(from, to *candidate) []float64 {
	waits, costs, bytes := make([]float64, len(e.endpoints)), make([]float64, len(e.endpoints)), make([]float64, len(e.endpoints))
	for i, endpoint := range e.endpoints {
		before, after := e.outcomeOf(from, i, everyone), e.outcomeOf(to, i, everyone)
		if e.Goal != results.GoalCost {
			waits[i] = endpoint.Weight * max(0, before.WaitMS-after.WaitMS)
		}
		if e.Goal != results.GoalWait {
			costs[i] = endpoint.Weight * max(0, before.CostPerMillion-after.CostPerMillion)
		}
		bytes[i] = endpoint.Weight * (e.plainBytes(endpoint.Payload) + 1)
	}
	normalize(waits)
	normalize(costs)
	for i := range waits {
		waits[i] += costs[i]
	}
	if normalize(waits) {
		return waits
	}
	normalize(bytes)
	return bytes
}

// normalize makes the values add up to 1, and reports false where they are all 0.
func normalize(values []float64) bool {
	var total float64
	for _, value := range values {
		total += value
	}
	for i := 0; total > 0 && i < len(values); i++ {
		values[i] /= total
	}
	return total > 0
}
