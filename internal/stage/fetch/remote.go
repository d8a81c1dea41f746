package fetch

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
	"whichwire/internal/workload"
)

// noLibrary is the library of a row in which nothing was decoded.
const noLibrary = "none"

// targetRoutes probes the user's server, and returns a route for each choice that it can serve.
// The local servers that they use close when ctx ends.
func (s *fetcher) targetRoutes(ctx context.Context, payload workload.Payload, choices []stage.Choice) ([]*route, error) {
	question := target.Question{Workload: s.workload, Payload: payload, Formats: s.Formats, Compressions: s.Compressions}
	if s.workload != nil {
		question.Formats, question.Compressions = nil, s.compressions()
		for _, choice := range choices {
			if !slices.Contains(question.Formats, choice.Format) {
				question.Formats = append(question.Formats, choice.Format)
			}
		}
	}
	offers, skipped, err := s.Target.Probe(ctx, question)
	if err != nil {
		return nil, err
	}
	s.rows.Skipped = append(s.rows.Skipped, skipped...)

	var routes []*route
	bare := &team{canDial: true, start: func() (client, error) { return newBareClient(ctx, s.Target), nil }}
	for _, offer := range offers {
		r, err := s.offerRoute(ctx, offer)
		if err != nil {
			return nil, err
		}
		r.payload = payload.Name
		s.rows.Add(results.Rows{Warnings: offer.Warnings})
		if !offer.Decodable {
			if s.workload != nil {
				s.warn("not-decoded", "Your server's JSON rows time the transfer alone: no library decodes its reply as it comes, "+
					"since it has a byte order mark, another encoding, several values or an unwrapped envelope.")
			}
			r.Choice, r.team = stage.Choice{Format: offer.Format, ClientLibrary: noLibrary}, bare
			routes = append(routes, &r)
			continue
		}
		for _, choice := range choices {
			if choice.Format == offer.Format {
				r.Choice = stage.Choice{Format: choice.Format, ClientLibrary: choice.ClientLibrary}
				routes = append(routes, new(r))
			}
		}
	}
	return routes, nil
}

func (s *fetcher) offerRoute(ctx context.Context, offer target.Offer) (route, error) {
	r := route{compression: offer.Compression, urls: offer.URLs, upstream: s.Target.Address(), tls: s.Target.TLS(), rootCA: s.Target.RootCA, headers: map[string]string{}}
	for name, values := range offer.Header {
		separator := ", "
		if name == "Cookie" {
			separator = "; "
		}
		r.headers[name] = strings.Join(values, separator)
	}
	if !offer.Decodable {
		return r, nil
	}

	// Warming a decoder takes hundreds of replies, which a copy of the probed one provides.
	replay, err := serveLocally(ctx, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", offer.ContentType)
		_, _ = w.Write(offer.Body)
	}))
	r.practice = request{URL: "http://" + replay, Headers: map[string]string{"Accept-Encoding": "identity"}}
	if err != nil || s.Client == homeLanguage {
		return r, err
	}

	// Other clients can't dial a relay under the target's name, so they talk to a local proxy that can.
	r.tls, r.rootCA, r.urls = false, "", slices.Clone(r.urls)
	delete(r.headers, "Host")
	r.upstream, err = serveLocally(ctx, forwarder(ctx, s.Target))
	for i := range r.urls {
		r.urls[i] = withHost(r.urls[i], r.upstream)
	}
	return r, err
}

// forwarder passes requests to the target and nowhere else. It adds no credentials of its own.
func forwarder(ctx context.Context, to *target.Target) http.Handler {
	origin, _ := url.Parse(to.Origin())
	transport := to.Transport()
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	return &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(origin)
			r.Out.Host = to.Header.Get("Host")
		},
	}
}

// serveLocally serves on a free loopback port until ctx ends, and returns its host:port.
func serveLocally(ctx context.Context, handler http.Handler) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: patience}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return listener.Addr().String(), nil
}
