package fetch

import (
	"fmt"
	"net/url"
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// A route is one set-up, carrying one payload between a server and a client.
type route struct {
	results.Setup
	payload workload.Payload
	client  stage.End
	// abilities are those of the runner that has the client's library.
	abilities runner.Client

	// requests has one for each of the values that are fetched. They lead to upstream, a host:port.
	requests []request
	upstream string
	tls      bool
	// practice is what warms a new client up. It never goes to the user's server.
	practice request

	// headerBytes is the size of the headers of our own server's reply.
	headerBytes int

	pool   *pool
	primed bool
	// standInMS, where set, replaces the encoding or decoding time of the server that stands in.
	standInMS float64

	// direct holds the fetches made one at a time with no link, which give the phases of work. The nth
	// is of the nth request, in rotation.
	direct []sample
	// starved is true where they are scaled down, since other programs had most of the machine.
	starved bool
	trials  map[link.Network]*trial
	// err takes the route out of the running.
	err error
}

func (s *Session) newRoute(payload workload.Payload, client stage.End, setup results.Setup) *route {
	r := &route{Setup: setup, payload: payload, client: client, abilities: runner.Client{TLS: true, Dials: true}, trials: map[link.Network]*trial{}}
	if library, found := client.Find(setup.ClientLibrary); found {
		r.abilities = library.Runner.Language.Client
	}
	return r
}

func (r *route) String() string {
	name := r.Format
	if r.ClientLibrary != NoLibrary {
		name += " (" + r.ClientLibrary + ")"
	}
	if r.Transport == results.GRPC {
		name += " over grpc"
	}
	return fmt.Sprintf("fetch of %s as %s with compression %s", r.payload.Name, name, r.Coding)
}

func (r *route) uploads() bool { return r.payload.Direction == results.Request }

// mostValues bounds how many of a payload's values are fetched.
const mostValues = 200

// spread picks the places of up to mostValues of n values, in an order of which any start covers them evenly.
func spread(n int) []int {
	const goldenRatio = 0.6180339887
	count := min(n, mostValues)
	places := make([]int, 0, count)
	for i := range count {
		place := int(float64(i)*goldenRatio*float64(count)) % count
		for slices.Contains(places, place*n/count) {
			place = (place + 1) % count
		}
		places = append(places, place*n/count)
	}
	return places
}

// through sends a request by way of a relay. A client that can dial one address for another keeps the
// URL, and with it the name in Host and in the certificate.
func (r request) through(relay string, canDial bool) request {
	if canDial {
		r.ConnectTo = relay
	} else if parsed, err := url.Parse(r.URL); err == nil {
		parsed.Host = relay
		r.URL = parsed.String()
	}
	return r
}

// The usual size of the lines that clients and servers add by themselves.
const (
	requestHeadBytes = 40
	replyHeadBytes   = 200
)

// model is the waiting that the slow-start model expects for a body of that size.
func (r *route) model(network link.Network, warm bool, bytes int) sample {
	exchange := link.Exchange{Request: requestHeadBytes + len(r.requests[0].URL), Reply: replyHeadBytes, Warm: warm, TLS: r.tls}
	for name, value := range r.requests[0].Headers {
		exchange.Request += len(name) + len(value) + len(": \r\n")
	}
	if r.uploads() {
		exchange.Request += bytes
	} else {
		exchange.Reply += bytes
	}
	timing := network.Model(exchange)
	return sample{connect: milliseconds(timing.Connect), tls: milliseconds(timing.TLS), transfer: milliseconds(timing.Transfer)}
}

// meanTransfer is the model's mean over the bodies that were fetched directly.
func (r *route) meanTransfer(network link.Network, warm bool) (mean float64) {
	values := r.direct[:min(len(r.direct), len(r.requests))]
	for _, s := range values {
		mean += r.model(network, warm, s.bytes).transfer / float64(len(values))
	}
	return mean
}

func working(routes []*route) []*route {
	return slices.DeleteFunc(slices.Clone(routes), func(r *route) bool { return r.err != nil })
}
