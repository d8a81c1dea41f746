package plan

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stage/fetch"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

// probeTarget learns how the user's server compresses today. Before anything is sent, it says how much will be.
func (p *Plan) probeTarget(format string, s Situation, asked []load.Setting) (results.Coding, error) {
	if p.stack.Target == nil {
		return results.Coding{}, nil
	}
	if len(p.workload.Endpoints) > 1 {
		if len(asked) > 0 {
			s.Tell(fmt.Sprintf("Sending %s %s.", p.stack.Target, p.wordLoad(asked, s.Pressure)))
		} else {
			p.warn("target-unused", "The capture already holds your server's compression and times, so nothing was sent to --target. Add --rate or --users to load it.")
		}
		return results.Coding{}, nil
	}
	payloads := p.fetchable(p.common.Payloads[:1])
	if len(payloads) == 0 {
		return results.Coding{}, nil
	}
	s.Tell(p.announcement(s, asked))
	offers, skipped, err := p.stack.Target.Probe(p.ctx, target.Question{
		Workload: p.workload, Payload: payloads[0], Formats: []string{format}, Compressions: compress.Names(),
	})
	if err != nil {
		return results.Coding{}, err
	}
	if len(offers) == 0 {
		return results.Coding{}, badinput.Errorf("--target: %s: %s; %s", skipped[0].What, skipped[0].Reason, skipped[0].Remedy)
	}
	// Offers come in order of how widely they are understood, after no compression.
	offer, compressed := lists.First(offers, func(o target.Offer) bool { return o.Compression != compress.None })
	if !compressed {
		return results.Uncompressed, nil
	}
	return results.Coding{Compression: offer.Compression}, nil
}

func (p *Plan) announcement(s Situation, asked []load.Setting) string {
	// A probe may try two paths, and is sent for each compression and then once more.
	probes, samples := 2*(len(compress.All)+1), p.common.Effort.Fetches
	fetches := 2*samples + 1 + 2*samples*len(s.Network.Networks)
	text := fmt.Sprintf("Sending %s at most %d GET requests, one at a time", p.stack.Target, probes+fetches)
	if len(asked) == 0 {
		return text + ". The alternatives are measured on the built-in service."
	}
	return text + ", and then " + p.wordLoad(asked, s.Pressure) + "."
}

// wordLoad says how many requests a load will send, or what bounds them.
func (p *Plan) wordLoad(settings []load.Setting, pressure Pressure) string {
	var requests, seconds float64
	var users []int
	for _, setting := range settings {
		for _, shape := range setting.Shapes {
			length := p.common.Effort.LoadTime
			if shape.Duration > 0 {
				length = shape.Duration
			}
			length += p.common.Effort.LoadWarmUp
			switch {
			case pressure.Options.CapacityP99 > 0:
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
func (r *rig) fetchFromTarget() error {
	if r.today.onTarget == (results.Coding{}) {
		return nil
	}
	options, client := r.fetchOptions(r.server, r.situation.Network), r.today.Clients[0]
	options.Target, options.Service.Proxy = r.stack.Target, ""
	session := r.stages.openFetch(r.ctx, r.workload, r.common, options)
	today := results.Setup{Format: r.today.Format, Transport: results.HTTP1, Coding: r.today.onTarget, ClientLibrary: client.Library}
	batch := fetch.Batch{Payload: r.fetchable(r.payloads)[0], Client: r.clientEnd(client.Language), Setups: []results.Setup{today}}
	err := session.Measure([]fetch.Batch{batch}, r.common.Effort.FetchTime)
	r.finishFetching(session)
	r.compareSizes()
	return err
}

// compareSizes warns where the sample isn't like what the target sends.
func (p *Plan) compareSizes() {
	const unlike = 0.25
	sent, found := lists.First(p.Rows.Fetches, func(row results.Fetch) bool { return row.Server == target.Name })
	sample, sized := lists.First(p.Rows.Sizes, func(row results.Size) bool {
		return row.Payload == sent.Payload && row.Format == sent.Format && row.Compression == sent.Compression
	})
	if found && sized && math.Abs(float64(sent.Bytes-sample.Bytes)) > unlike*float64(sample.Bytes)+100 {
		p.warn("target-differs", fmt.Sprintf("Your server sends %s where the sample comes to %s, and the advice is for the sample. "+
			"Give the URL as INPUT to measure what it sends.", units.Bytes(float64(sent.Bytes)), units.Bytes(float64(sample.Bytes))))
	}
}
