package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"whichwire/internal/format"
	"whichwire/internal/lang"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/exchange"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/lists"
	"whichwire/internal/sys/scratch"
)

// service is a running copy of the built-in server. One copy has one library for each format, so
// comparing two JSON libraries takes two.
type service struct {
	*server.Process
	kind   serviceKind
	setups []results.Setup
}

type serviceKind struct {
	language string
	tls      bool
}

// need is what a route asks of a service.
type need struct {
	*route
	kind    serviceKind
	setup   results.Setup
	service *service
}

// connectToServices gives each route a service that answers it correctly, and its requests.
func (s *Session) connectToServices(routes []*route) ([]*route, error) {
	var needs, unmet []*need
	for _, r := range routes {
		n := s.needOf(r)
		at := slices.IndexFunc(s.services, func(v *service) bool { return v.kind == n.kind && v.serves(n.setup) })
		if needs = append(needs, n); at >= 0 {
			n.service = s.services[at]
		} else if r.err == nil {
			unmet = append(unmet, n)
		}
	}
	groups := exchange.Group(unmet, func(a, b *need) bool { return a.kind == b.kind && exchange.Compatible(a.setup, b.setup) })
	eachAtOnce(groups, s.startService)
	for _, group := range groups {
		if group[0].service != nil {
			s.services = append(s.services, group[0].service)
		}
	}

	needs = slices.DeleteFunc(needs, func(n *need) bool { return n.err != nil })
	eachAtOnce(needs, func(n *need) { n.err = s.check(n) })
	for _, n := range needs {
		if n.err == nil {
			n.err = s.address(n)
		}
	}
	for _, group := range lists.GroupBy(needs, func(n *need) *service { return n.service }) {
		if err := s.warmService(group); err != nil {
			return nil, err
		}
	}
	return routes, s.ctx.Err()
}

func (s *Session) needOf(r *route) *need {
	n, language := &need{route: r, setup: r.Setup}, s.options.Server.Language
	n.setup.ClientLibrary = ""
	if library, _ := s.options.Server.Find(r.ServerLibrary); library.Runner != nil {
		operation := results.Encode
		if r.uploads() {
			operation = results.Decode
		}
		for _, row := range s.options.Codecs {
			if row.Payload == r.payload.Name && row.Language == language.Name && row.Library == library.Name && row.Operation == operation {
				r.standInMS = row.MedianNS / 1e6
			}
		}
		if r.standInMS == 0 {
			r.err = fmt.Errorf("%s has no time to %s it", library.Name, operation)
		}
		language, n.setup.ServerLibrary = lang.All[0], ""
	}
	r.tls = !s.options.NoTLS && r.abilities.TLS && language.Server.TLS
	n.kind = serviceKind{language.Name, r.tls}
	return n
}

func (v *service) serves(setup results.Setup) bool {
	has := func(same func(results.Setup) bool) bool { return slices.ContainsFunc(v.setups, same) }
	sameCodec := func(own results.Setup) bool { return own.Format == setup.Format && own.Transport == setup.Transport }
	sameCoding := func(own results.Setup) bool { return own.Coding == setup.Coding }
	clashes := func(own results.Setup) bool { return !exchange.Compatible(own, setup) }
	return has(sameCodec) && has(sameCoding) && !has(clashes)
}

func (s *Session) startService(needs []*need) {
	v := &service{kind: needs[0].kind}
	for _, n := range needs {
		v.setups = append(v.setups, n.setup)
	}
	options := exchange.Configure(s.options.Service, v.setups)
	options.Language, options.TLS = v.kind.language, v.kind.tls
	var err error
	v.Process, err = server.Start(s.ctx, s.workload, options)
	for _, n := range needs {
		if n.err = err; err == nil {
			n.service = v
		}
	}
}

func (s *Session) exchangeOf(r *route) exchange.Exchange {
	return exchange.Exchange{Workload: s.workload, Payload: r.payload, Operation: r.payload.Operation, Setup: r.Setup, Passed: &s.passed}
}

// check makes sure that the service sends the payload's own values, or takes them.
func (s *Session) check(n *need) error {
	requests, err := s.exchangeOf(n.route).Requests(1)
	if err != nil {
		return err
	}
	reply, err := s.exchangeOf(n.route).Check(s.ctx, exchange.Endpoint(n.service.Process, n.Transport), requests[0])
	n.headerBytes = reply.HeaderBytes
	return err
}

// warmService waits for a server's JIT, with every route that it is about to serve.
func (s *Session) warmService(needs []*need) error {
	language, _ := lang.Find(needs[0].kind.language, nil)
	var cases []loadgen.Case
	for _, n := range needs {
		if n.err != nil || language.Server.WarmUp == (runner.WarmUp{}) {
			continue
		}
		requests, err := s.exchangeOf(n.route).Requests(mostValues)
		if err != nil {
			return err
		}
		cases = append(cases, loadgen.Case{
			Endpoint: exchange.Endpoint(n.service.Process, n.Transport), Steps: []loadgen.Step{{Requests: requests}}, Shape: loadgen.Shape{Users: 1},
		})
	}
	settled, err := exchange.Warm(s.ctx, needs[0].service.Process, cases, language.Server.WarmUp)
	if !settled && err == nil {
		s.warn(results.ServerUnsettled, fmt.Sprintf("The %s server was still speeding up when fetch began, so its times may be too high.", language.Name))
	}
	return err
}

// address gives a route its requests.
func (s *Session) address(n *need) error {
	origin := exchange.Endpoint(n.service.Process, n.Transport).Origin
	parsed, err := url.Parse(origin)
	if err != nil {
		return err
	}
	n.upstream = parsed.Host
	for _, place := range spread(len(n.payload.Values)) {
		r, err := s.requestFor(n.route, origin, place)
		if err != nil {
			return err
		}
		if n.Validation == results.NotModified {
			asked := []loadgen.Request{{Method: http.MethodGet, Path: n.payload.Paths[place], Header: asHeader(r.Headers)}}
			if err := exchange.Revalidating(s.ctx, exchange.Endpoint(n.service.Process, n.Transport), asked); err != nil {
				return err
			}
			for name := range asked[0].Header {
				r.Headers[name] = asked[0].Header.Get(name)
			}
		}
		r.RootCA = n.service.Certificate
		n.requests = append(n.requests, r)
	}
	n.practice = n.requests[0]
	for i := range n.requests {
		if n.abilities.Throttles && s.options.CPUSlowdown > 1 {
			n.requests[i].CPUSlowdown = s.options.CPUSlowdown
		}
	}
	return nil
}

func (s *Session) requestFor(r *route, origin string, place int) (request, error) {
	next := request{URL: origin + r.payload.Paths[place], Headers: map[string]string{}}
	header := s.exchangeOf(r).Header()
	var err error
	if r.uploads() {
		next.Level = r.Level
		f, _ := format.Named(r.Format)
		next.Upload, err = s.file(fileKey{r.payload.Name, f.Name, place}, func() ([]byte, error) { return f.Encode(r.payload.Message, r.payload.Values[place]) })
	}
	if r.Transport == results.GRPC && err == nil {
		var call loadgen.Request
		call, err = s.exchangeOf(r).Call(place)
		next.GRPC, header = call.Path, call.Header
		if !r.uploads() {
			next.Body = call.Body
		}
	}
	for name := range header {
		next.Headers[name] = header.Get(name)
	}
	return next, err
}

type fileKey struct {
	payload, format string
	place           int
}

// file writes a body for a client to send, once.
func (s *Session) file(key fileKey, encode func() ([]byte, error)) (path string, err error) {
	if path = s.files[key]; path != "" {
		return path, nil
	}
	if s.uploads == nil {
		if s.uploads, err = scratch.New(); err != nil {
			return "", err
		}
	}
	content, err := encode()
	if err != nil {
		return "", errors.New("its body can't be encoded as " + key.format)
	}
	s.files[key] = filepath.Join(s.uploads.Path, strconv.Itoa(len(s.files)))
	return s.files[key], os.WriteFile(s.files[key], content, 0o600)
}
