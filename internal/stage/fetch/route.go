package fetch

import (
	"fmt"
	"net/url"

	"whichwire/internal/network/link"
	"whichwire/internal/stage"
)

// A route is one way to fetch one payload: a format, its libraries and a compression, from one server.
type route struct {
	stage.Choice
	payload, compression string

	// urls holds an address for each of the payload's values. They lead to upstream, a host:port.
	urls     []string
	upstream string
	headers  map[string]string
	tls      bool
	rootCA   string
	// practice is what warms a new client up. It never goes to the user's server.
	practice request

	team *team
	// encodeMS, where set, replaces the stand-in server's encoding time.
	encodeMS float64

	// direct holds the fetches made one at a time with no link, which give the phases of work.
	direct []sample
	// err takes the route out of the running.
	err error
}

func (r *route) String() string {
	name := r.Format
	if r.ClientLibrary != noLibrary {
		name += " (" + r.ClientLibrary + ")"
	}
	return fmt.Sprintf("fetch of %s as %s with compression %s", r.payload, name, r.compression)
}

// request asks for the turn'th value, so that every route rotates through the same ones.
func (r *route) request(turn int) request {
	return request{URL: r.urls[turn%len(r.urls)], Headers: r.headers, RootCA: r.rootCA}
}

// through sends a request by way of a relay. A client that can dial one address for another keeps the
// URL, and with it the name in Host and in the certificate.
func (r request) through(relay string, canDial bool) request {
	if canDial {
		r.ConnectTo = relay
	} else {
		r.URL = withHost(r.URL, relay)
	}
	return r
}

// withHost points a URL at a plain HTTP server of ours.
func withHost(address, host string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	parsed.Scheme, parsed.Host = "http", host
	return parsed.String()
}

// The usual size of the lines that clients and servers add by themselves.
const (
	requestHeadBytes = 40
	replyHeadBytes   = 200
)

// model is the waiting that the slow-start model expects. What the direct fetches waited comes on top:
// it is the server's time outside its encoder, and the copying at both ends.
func (r *route) model(network link.Network, warm bool) sample {
	usual := typical(r.direct)
	exchange := link.Exchange{Request: requestHeadBytes + len(r.urls[0]), Reply: replyHeadBytes + usual.bytes, Warm: warm, TLS: r.tls}
	for name, value := range r.headers {
		exchange.Request += len(name) + len(value) + len(": \r\n")
	}
	timing := network.Model(exchange)
	return sample{
		connect: milliseconds(timing.Connect), tls: milliseconds(timing.TLS),
		transfer: milliseconds(timing.Transfer) + usual.transfer,
	}
}

func working(routes []*route) []*route {
	var kept []*route
	for _, r := range routes {
		if r.err == nil {
			kept = append(kept, r)
		}
	}
	return kept
}
