package fetch

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/stage"
)

// NoLibrary is the library of a row in which nothing was decoded.
const NoLibrary = "none"

// connectToTarget probes the user's server, and returns the routes that it can serve. A route with no
// format or no compression takes whatever the server sends.
func (s *Session) connectToTarget(wanted []*route) ([]*route, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	question := target.Question{Workload: s.workload, Payload: wanted[0].payload}
	for _, r := range wanted {
		question.Add(r.Setup)
	}
	offers, skipped, err := s.options.Target.Probe(s.ctx, question)
	if err != nil {
		return nil, err
	}
	s.notes.Add(results.Rows{Skipped: skipped})

	var routes []*route
	for _, offer := range offers {
		s.notes.Add(results.Rows{Warnings: offer.Warnings})
		for _, r := range wanted {
			if cmp.Or(r.Format, offer.Format) != offer.Format || cmp.Or(r.Compression, offer.Compression) != offer.Compression {
				continue
			}
			setup, client := r.Setup, r.client
			if setup.Format, setup.Compression = offer.Format, offer.Compression; !offer.Decodable {
				setup.ClientLibrary, client = NoLibrary, stage.End{Language: client.Language}
			}
			r = s.newRoute(r.payload, client, setup)
			if err := s.addressOffer(r, offer); err != nil {
				return nil, err
			}
			if routes = append(routes, r); !offer.Decodable {
				break
			}
		}
		if !offer.Decodable && s.workload != nil {
			s.warn("not-decoded", "Your server's JSON rows time the transfer alone: no library decodes its reply as it comes, "+
				"since it has a byte order mark, another encoding, several values or an unwrapped envelope.")
		}
	}
	return routes, nil
}

func (s *Session) addressOffer(r *route, offer target.Offer) (err error) {
	to, headers := s.options.Target, map[string]string{}
	for name, values := range offer.Header {
		separator := ", "
		if name == "Cookie" {
			separator = "; "
		}
		headers[name] = strings.Join(values, separator)
	}
	r.upstream, r.tls = to.Address(), to.TLS()
	for _, place := range spread(len(offer.URLs)) {
		r.requests = append(r.requests, request{URL: offer.URLs[place], Headers: headers, RootCA: to.RootCA})
	}
	if !offer.Decodable {
		return nil
	}

	// Warming a decoder takes hundreds of replies, which a copy of the probed one provides.
	replay, err := serveLocally(s.ctx, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", offer.ContentType)
		_, _ = w.Write(offer.Body)
	}))
	r.practice = request{URL: "http://" + replay, Headers: map[string]string{"Accept-Encoding": "identity"}}
	if err != nil || r.abilities.Dials {
		return err
	}

	// Other clients can't dial a relay under the target's name, so they talk to a local proxy that can.
	delete(headers, "Host")
	r.tls = false
	r.upstream, err = serveLocally(s.ctx, forwarder(s.ctx, to))
	for i, direct := range r.requests {
		r.requests[i] = request{URL: "http://" + r.upstream + strings.TrimPrefix(direct.URL, to.Origin()), Headers: headers}
	}
	return err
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
