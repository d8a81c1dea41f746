package plan

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
)

// probeTarget learns how the user's server compresses today. Before anything is sent, it says how much will be.
func (x *run) probeTarget() (results.Coding, error) {
	payloads := x.fetchable(x.weighed[:1])
	if len(payloads) == 0 {
		return results.Coding{}, nil
	}
	x.Tell(x.announcement())
	offers, skipped, err := x.stack.Target.Probe(x.ctx, target.Question{
		Workload: x.workload, Payload: payloads[0], Formats: []string{x.Question.Format}, Compressions: compress.Names(),
	})
	if err != nil {
		return results.Coding{}, err
	}
	if len(offers) == 0 {
		return results.Coding{}, badinput.Errorf("--target: %s: %s; %s", skipped[0].What, skipped[0].Reason, skipped[0].Remedy)
	}
	// Offers come in order of how widely they are understood, after no compression.
	offer, compressed := first(offers, func(o target.Offer) bool { return o.Compression != compress.None })
	if !compressed {
		return results.Uncompressed, nil
	}
	return results.Coding{Compression: offer.Compression}, nil
}

func (x *run) announcement() string {
	// A probe may try two paths, and is sent for each compression and then once more.
	probes, samples := 2*(len(compress.All)+1), x.common.Effort.Fetches
	fetches := 2*samples + 1 + 2*samples*len(x.Network.Networks)
	text := fmt.Sprintf("Sending %s at most %d GET requests, one at a time", x.stack.Target, probes+fetches)
	if len(x.settings) == 0 {
		return text + ". The alternatives are measured on the built-in service."
	}
	return text + ", and then " + x.wordLoad(x.settings) + "."
}

// wordLoad says how many requests a load will send, or what bounds them.
func (x *run) wordLoad(settings []load.Setting) string {
	var requests, seconds float64
	var users []int
	for _, setting := range settings {
		for _, shape := range setting.Shapes {
			length := x.common.Effort.LoadTime
			if shape.Duration > 0 {
				length = shape.Duration
			}
			length += x.common.Effort.LoadWarmUp
			switch {
			case x.Pressure.Options.CapacityP99 > 0:
				return "as many as the search for its capacity takes"
			case shape.Open():
				requests += max(shape.Rate, shape.RampTo) * length.Seconds()
			case shape.Rounds > 0:
				requests += float64(2 * shape.Users * shape.Rounds * len(setting.Payloads)) // the warm-up repeats the rounds
			default:
				users, seconds = append(users, shape.Users), seconds+length.Seconds()
			}
			requests += float64(2 * len(setting.Payloads))
		}
	}
	if len(users) > 0 {
		return fmt.Sprintf("as many as up to %d users can send in %s s", slices.Max(users), units.Number(seconds))
	}
	return "at most " + units.Count(int(math.Ceil(requests))) + " more as load"
}

// fetchFromTarget measures today's set-up on the user's own server, which shows the time that it takes
// beyond the built-in one.
func (x *run) fetchFromTarget() error {
	if x.stack.Target == nil {
		return nil
	}
	if len(x.workload.Endpoints) > 1 {
		if len(x.settings) > 0 {
			x.Tell(fmt.Sprintf("Sending %s %s.", x.stack.Target, x.wordLoad(x.settings)))
		} else {
			x.warn("target-unused", "The capture already holds your server's compression and times, so nothing was sent to --target. Add --rate or --users to load it.")
		}
		return nil
	}
	q := x.Question
	options := x.fetchOptions(x.server, x.Network)
	options.Target = x.stack.Target
	session := x.stages.openFetch(x.ctx, x.workload, x.common, options)
	today := results.Setup{Format: q.Format, Transport: results.HTTP1, Coding: x.seen, ClientLibrary: q.ClientLibrary}
	var err error
	for _, payload := range x.fetchable(x.weighed[:1]) {
		err = session.Measure(payload, x.clientEnd(q.Client), []results.Setup{today}, x.common.Effort.FetchTime)
	}
	x.finishFetching(session)
	x.compareSizes()
	return err
}

// compareSizes warns where the sample isn't like what the target sends.
func (x *run) compareSizes() {
	const unlike = 0.25
	sent, found := first(x.Rows.Fetches, func(row results.Fetch) bool { return row.Server == target.Name })
	sample, sized := first(x.Rows.Sizes, func(row results.Size) bool {
		return row.Payload == sent.Payload && row.Format == sent.Format && row.Compression == sent.Compression
	})
	if found && sized && math.Abs(float64(sent.Bytes-sample.Bytes)) > unlike*float64(sample.Bytes)+100 {
		x.warn("target-differs", fmt.Sprintf("Your server sends %s where the sample comes to %s, and the advice is for the sample. "+
			"Give the URL as INPUT to measure what it sends.", units.Bytes(float64(sent.Bytes)), units.Bytes(float64(sample.Bytes))))
	}
}
