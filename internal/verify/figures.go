package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/lang"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
)

// timedRequests is the least number of replies behind a client's figures. No endpoint has more URLs.
const timedRequests = mostURLs

// figures are those of a mean call.
type figures struct{ bytes, serverMS, waitMS float64 }

func (f *figures) add(weight float64, more figures) {
	f.bytes += weight * more.bytes
	f.serverMS += weight * more.serverMS
	f.waitMS += weight * more.waitMS
}

// totals sums the endpoints' figures by their weights.
type totals struct {
	endpoints               int
	weight                  float64
	before, predicted, real figures
}

func (j Job) clients() []results.ClientAdvice {
	advice := j.Advice.Recommendation
	if len(advice.Clients) == 0 {
		return []results.ClientAdvice{{Share: 1, Advised: advice.Advised}}
	}
	return advice.Clients
}

// measure asks as each of the run's clients will once it has followed the advice.
func (f *follower) measure() {
	for _, client := range f.clients() {
		var bytes, weights float64
		var waits []float64
		for i := range timedRequests {
			u := f.urls[i%len(f.urls)]
			r := f.get(f.asClient(client, f.request(u)))
			waits = append(waits, max(r.WaitMS-f.roundTripMS, 0))
			if i < len(f.urls) {
				bytes += float64(u.weight * r.Reply.WireBytes)
				weights += float64(u.weight)
			}
		}
		f.real.add(client.Share, figures{bytes: bytes / weights, serverMS: stats.Summarize(waits).Median})
	}
	f.real.bytes *= 1 - f.notModified()
}

func (f *follower) asClient(client results.ClientAdvice, r request) request {
	r.codings = f.askedBy(client.Client)
	if advised := cmp.Or(client.Advised.Compression, compress.None); advised != compress.None && !strings.Contains(r.codings, advised) {
		r.codings = advised
	}
	if name := f.expected.Advised.Format; name != format.JSON && client.Advised.Format != format.JSON {
		r.accept = mediaTypes(name) + ", " + r.accept + ";q=0.5"
	}
	return r
}

// askedBy is a client's Accept-Encoding as the capture has it, or else by default.
func (j Job) askedBy(name string) string {
	for _, caller := range j.Before.Observed.Callers {
		kind := cmp.Or(stack.RecogniseClient(caller.UserAgent), stack.FindClient(lang.Default))
		if caller.HasHeaders && kind.Name == name {
			return caller.AcceptEncoding
		}
	}
	if kind := stack.FindClient(name); kind != nil {
		return strings.Join(kind.Asks, ", ")
	}
	return ""
}

// notModified is the share of calls that get a 304, by how often the capture's replies repeated.
func (f *follower) notModified() float64 {
	advised := slices.ContainsFunc(f.Advice.Recommendation.Changes, func(change results.Change) bool {
		return change.Kind == results.Revalidate && concerns(change, f.expected.Name)
	})
	switch {
	case !f.revalidates:
		return 0
	case advised && f.expected.Unchanged != nil:
		return *f.expected.Unchanged
	default:
		return f.expected.NotModified
	}
}

// reportFigures works the wait out from the predicted one, by what the real bytes and time add to it.
func (f *follower) reportFigures() {
	today, advised := f.expected.Today, f.expected.Advised
	before := figures{float64(today.Bytes), f.expected.ServerMS, today.WaitMS}
	predicted := figures{float64(advised.Bytes), max(f.expected.ServerMS+(advised.ServerCPUUS-today.ServerCPUUS)/1000, 0), advised.WaitMS}
	onWire := func(bytes float64) float64 {
		return 1000 * f.network.Model(link.Exchange{Reply: int(bytes) + advised.HeaderBytes, Warm: true}).Total().Seconds()
	}
	f.real.waitMS = predicted.waitMS + onWire(f.real.bytes) - onWire(predicted.bytes) + f.real.serverMS - predicted.serverMS

	checks := figureChecks(f.name, before, predicted, f.real, f.network)
	const slack, fewBytes, moved = 1.25, 50, 0.05
	if f.growth > 1+moved || f.growth < 1-moved {
		checks[0].Text += fmt.Sprintf("; the data's own size has changed by %s", units.Change(1, f.growth))
	}
	checks[0].Passed = f.real.bytes <= slack*f.growth*predicted.bytes+fewBytes
	f.checks = append(f.checks, checks...)

	f.totals.endpoints++
	f.totals.weight += f.expected.Weight
	f.totals.before.add(f.expected.Weight, before)
	f.totals.predicted.add(f.expected.Weight, predicted)
	f.totals.real.add(f.expected.Weight, f.real)
}

func (a *audit) reportTotals() {
	if a.totals.endpoints < 2 {
		return
	}
	var before, predicted, real figures
	before.add(1/a.totals.weight, a.totals.before)
	predicted.add(1/a.totals.weight, a.totals.predicted)
	real.add(1/a.totals.weight, a.totals.real)
	a.checks = append(a.checks, figureChecks(everyEndpoint, before, predicted, real, a.network)...)
}

// figureChecks gives the bytes first. Times never fail, since a few requests to a busy server are too rough.
func figureChecks(endpoint string, before, predicted, real figures, network link.Network) []results.Check {
	check := func(name, what string, write func(float64) string, before, predicted, real float64) results.Check {
		text := fmt.Sprintf("%s %s, for %s predicted and %s before", write(real), what, write(predicted), write(before))
		return results.Check{Endpoint: endpoint, Name: name, Passed: true, Text: text, Predicted: &predicted, Real: &real}
	}
	return []results.Check{
		check("bytes", "a call", units.Bytes, before.bytes, predicted.bytes, real.bytes),
		check("server-time", "to the first byte", units.Milliseconds, before.serverMS, predicted.serverMS, real.serverMS),
		check("wait", "on "+network.Name+" by those two", units.Milliseconds, before.waitMS, predicted.waitMS, real.waitMS),
	}
}
