// Package verify asks the user's own server as each kind of client would, and holds it to the capture from
// before a change and to a run's advice. It sends only GETs. No check holds a value, a query or an id.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/network/link"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

// Job is what to check.
type Job struct {
	Target *target.Target
	// Before is a capture, or a URL's samples, as workload.Load gives it.
	Before *workload.Workload
	// Sampled is true for a URL's samples, which are too new to hold the server to.
	Sampled bool
	// Advice is nil, or the results of the run whose advice was followed.
	Advice *results.Results
	// OnlyEndpoints leaves out the capture's errors, which belong to no endpoint.
	OnlyEndpoints bool
}

// audit is a Job under way.
type audit struct {
	Job
	ctx      context.Context
	stop     context.CancelCauseFunc
	caller   *target.Caller
	answered bool
	// roundTripMS is the network's part of a wait.
	roundTripMS float64
	checks      []results.Check

	// The rest is for the Advice. seen marks its changes that some reply could show.
	network link.Network
	seen    map[int]bool
	totals  totals
}

// Run returns a check for each thing that it could ask. The error is for a server that doesn't answer at all.
func (j Job) Run(ctx context.Context) ([]results.Check, error) {
	a := &audit{Job: j, caller: j.Target.Caller(), seen: map[int]bool{}}
	defer a.caller.Close()
	a.ctx, a.stop = context.WithCancelCause(ctx)
	defer a.stop(nil)

	endpoints := j.endpoints()
	if len(endpoints) == 0 {
		return nil, badinput.Errorf("%s: it has no recorded GET, and verify sends nothing else; give a capture with some, or a URL", j.Before.Name)
	}
	if err := a.readAdvice(endpoints); err != nil {
		return nil, err
	}
	for _, e := range endpoints {
		e.audit = a
		e.check()
		if a.ctx.Err() != nil {
			return nil, context.Cause(a.ctx)
		}
	}
	if j.Advice != nil {
		a.reportUnseen()
		a.reportTotals()
	}
	return a.checks, nil
}

func (a *audit) readAdvice(endpoints []*endpoint) (err error) {
	switch {
	case a.Advice == nil:
		return nil
	case !slices.ContainsFunc(endpoints, func(e *endpoint) bool { return a.advised(e.name) != nil }):
		return badinput.Errorf("--results: that run was of %s, and has none of these endpoints; give the same INPUT as it had", a.Advice.Workload.Name)
	}
	a.network, err = link.Parse(a.Advice.Question.Network)
	return err
}

// MostRequests is the most that Run sends.
func (j Job) MostRequests() (most int) {
	for _, e := range j.endpoints() {
		most += len(e.urls) + j.furtherRequests()
	}
	return most
}

// MostRequestsWithURL is MostRequests for a URL that has yet to be sampled, with those samples.
func (j Job) MostRequestsWithURL() int { return target.MostSampleRequests + 1 + j.furtherRequests() }

// furtherRequests are an endpoint's after the first to each of its URLs.
func (j Job) furtherRequests() int {
	if j.Advice == nil {
		return negotiationRequests
	}
	return negotiationRequests + timedRequests*len(j.clients())
}

// report adds a check, which has passed unless there is a fault.
func (e *endpoint) report(name, fault, text string) {
	e.checks = append(e.checks, results.Check{Endpoint: e.name, Name: name, Passed: fault == "", Text: cmp.Or(fault, text)})
}

func (e *endpoint) check() {
	if e.isStream() {
		e.checkStream()
		return
	}
	plain := e.checkAgainstBefore()
	if len(plain) == 0 {
		return
	}
	// The largest is the likeliest to be compressed.
	negotiated := e.negotiate(plain[len(plain)-1])
	if expected := e.advised(e.name); expected != nil && len(plain) == len(e.urls) {
		negotiated.follow(expected, plain)
	}
}

// checkAgainstBefore asks for each URL once, and returns the replies that are JSON with the status of before.
func (e *endpoint) checkAgainstBefore() (plain []reply) {
	var statusFault, keysFault string
	compared := false
	for _, u := range e.urls {
		before := e.recorded(u)
		r := e.get(e.request(u))
		if r.timedOut {
			e.report("status", r.fault, "")
			return nil
		}
		if r.Status != u.status() {
			statusFault = wordChangedStatus(r, u.status())
			continue
		}
		now, err := e.read(r)
		switch {
		case err != nil:
			keysFault = err.Error()
		case r.format() != format.JSON:
			keysFault = "a client that asks for JSON gets " + r.describe()
		default:
			plain = append(plain, r)
			if !e.Sampled && len(before) > 0 {
				compared = true
				keysFault = cmp.Or(keysFault, prefixed("against the capture, ", comparison{want: before, got: bodies{now}}.differences()))
			}
		}
	}
	e.report("status", statusFault, "the status is "+wordStatus(e.urls[0].status())+e.asRecorded())
	if keysFault != "" || compared {
		e.report("keys", keysFault, "no key is added, lost or renamed")
	}
	return plain
}

func (e *endpoint) asRecorded() string {
	switch {
	case e.Sampled:
		return ""
	case len(e.urls) == 1:
		return ", as recorded"
	}
	return fmt.Sprintf(", as recorded, at each of %d URLs", len(e.urls))
}

func wordChangedStatus(r reply, before int) string {
	if r.Status == 0 {
		return "no answer: " + r.fault
	}
	text := fmt.Sprintf("the status was %s, and is now %s", wordStatus(before), wordStatus(r.Status))
	if r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden {
		text += "; pass its credentials with --header"
	}
	return text
}

// checkStream reads only a stream's first byte, which compression that buffers would hold back.
func (e *endpoint) checkStream() {
	asked := e.request(e.urls[0])
	plain := e.get(asked)
	if plain.Status != 0 && plain.Status != e.urls[0].status() {
		e.report("status", wordChangedStatus(plain, e.urls[0].status()), "")
		return
	}
	if len(plain.Reply.Content) == 0 {
		e.report("stream", "", "the stream was silent, so nothing shows whether it is held back")
		return
	}
	asked.codings = "gzip"
	fault := ""
	if r := e.get(asked); len(r.Reply.Content) == 0 && (r.Status == 0 || strings.Contains(r.coding(), "gzip")) {
		fault = "the stream is held back from a client that asks for gzip; leave it uncompressed, or flush after each event"
	}
	e.report("stream", fault, "the stream starts to flow, with or without gzip")
}
