package verdict

import (
	"cmp"
	"fmt"

	"whichwire/internal/results"
)

// connection is a way to reach the server. Only fetches made the same way are compared.
type connection struct {
	state string
	tls   bool
}

// Most API calls reuse a connection, so a warm one is judged where it was measured.
var connections = []connection{{"warm", true}, {"warm", false}, {"cold", true}, {"cold", false}}

func (c connection) String() string {
	if c.tls {
		return c.state + " TLS connection"
	}
	return c.state + " connection"
}

func (s situation) latency() (results.Advice, bool) {
	for _, c := range connections {
		options, link := s.fetchOptions(c)
		rungs, measured := s.climb(options)
		if !measured {
			continue
		}
		advice := s.advise(goal{
			name: results.GoalLatency, unit: "ms", subject: fmt.Sprintf("the wait on %s (%s)", s.Network, c),
		}, rungs, options)
		advice.ServerLibrary = rungs.advised().pick.serverLibrary

		var breakEven []string
		advice.BreakEvenKbps, breakEven = s.breakEven(rungs, options)
		advice.Conditions = append(advice.Conditions, breakEven...)
		advice.Conditions = append(advice.Conditions, s.atOtherBandwidths(rungs, options, link)...)
		advice.Conditions = append(advice.Conditions, s.onColdConnection(rungs, c)...)
		advice.Conditions = append(advice.Conditions, s.readingOneField(rungs, options)...)
		if link.LossPercent > 0 {
			advice.Caveats = append(advice.Caveats, lossyCaveat)
		}
		return advice, true
	}
	return results.Advice{}, false
}

func (s situation) fetchOptions(c connection) (options []option, link results.Link) {
	for _, row := range s.rows.Fetches {
		if row.Payload != s.Payload || row.Network != s.Network || row.Client != s.Client ||
			row.Connection != c.state || row.TLS != c.tls || row.Server != s.Server || row.Transport == results.GRPC || !s.weighs(row.Setup().Coding) {
			continue
		}
		o := option{
			format: row.Format, compression: row.Compression, serverLibrary: row.ServerLibrary, clientLibrary: row.Library,
			value: row.MedianMS, samples: row.SamplesMS, bytes: row.Bytes, phases: row.Phases,
		}.shifted(s.ownMS)
		if row.Estimated {
			o.estimate = cmp.Or(row.Estimate, "part of the time is modelled")
		}
		options, link = append(options, o), row.Link
	}
	return options, link
}

// outsideServer is the Server of rows measured against the user's own URL, whose library is unknown.
const outsideServer = "target"
