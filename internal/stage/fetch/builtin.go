package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"whichwire/internal/format"
	"whichwire/internal/network/target"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/stage/server"
	"whichwire/internal/workload"
)

// services are the running copies of the built-in service. One copy has one library for each format, so
// comparing two JSON libraries takes two.
type services struct {
	workload *workload.Workload
	options  server.Options
	running  []*server.Process
}

func (s *services) start(ctx context.Context, libraries []string) error {
	options := s.options
	options.Libraries = libraries
	process, err := server.Start(ctx, s.workload, options)
	if err == nil {
		s.running = append(s.running, process)
	}
	return err
}

func (s *services) stop() {
	for _, process := range s.running {
		_ = process.Stop()
	}
}

// serving returns a copy that encodes a choice's format with its library, or nil.
func (s *services) serving(choice stage.Choice) *server.Process {
	for _, process := range s.running {
		if process.Chosen[choice.Format] == choice.ServerLibrary {
			return process
		}
	}
	return nil
}

// cover starts as few further copies as will serve every choice.
func (s *services) cover(ctx context.Context, choices []stage.Choice) error {
	for range choices {
		var formats, libraries []string
		for _, choice := range choices {
			if s.serving(choice) == nil && !slices.Contains(formats, choice.Format) {
				formats, libraries = append(formats, choice.Format), append(libraries, choice.ServerLibrary)
			}
		}
		if len(libraries) == 0 {
			break
		}
		if err := s.start(ctx, libraries); err != nil {
			return err
		}
	}
	return nil
}

// builtinRoutes returns a route for each choice and compression that the service answers correctly.
func (s *fetcher) builtinRoutes(ctx context.Context, payload workload.Payload, choices []stage.Choice) ([]*route, error) {
	served := slices.Clone(choices)
	if s.standIn {
		for i, choice := range choices {
			served[i].ServerLibrary = s.services.running[0].Chosen[choice.Format]
		}
	}
	if err := s.services.cover(ctx, served); err != nil {
		return nil, err
	}

	var wrong sync.Map
	eachAtOnce(served, func(choice stage.Choice) {
		if err := checkReply(ctx, s.services.serving(choice), choice.Format, payload); err != nil {
			wrong.Store(choice, err)
		}
	})

	var routes []*route
	for i, choice := range choices {
		if err, found := wrong.Load(served[i]); found {
			s.fail(fmt.Sprintf("fetch of %s from %s in the %s server", payload.Name, served[i].ServerLibrary, s.services.options.Language), err.(error))
			continue
		}
		process := s.services.serving(served[i])
		f, _ := format.Named(choice.Format)
		for _, compression := range s.compressions() {
			if compression != "none" && !slices.Contains(process.Compressions, compression) {
				s.skip("fetch with compression "+compression, fmt.Sprintf("the %s server doesn't offer it", s.Server), "use --server go")
				continue
			}
			r := serviceRoute(process, f, payload, compression)
			r.Choice, r.practice = choice, serviceRoute(process, f, payload, "none").request(0)
			routes = append(routes, r)
		}
	}
	return routes, nil
}

func serviceRoute(process *server.Process, f format.Format, payload workload.Payload, compression string) *route {
	address, _ := url.Parse(process.URL)
	r := &route{
		payload: payload.Name, compression: compression,
		upstream: address.Host, tls: address.Scheme == "https", rootCA: process.Certificate,
		headers: map[string]string{"Accept": f.MediaType, "Accept-Encoding": target.ContentCoding(compression)},
	}
	for _, path := range payload.Paths {
		r.urls = append(r.urls, process.URL+path)
	}
	return r
}

// checkReply makes sure that the service sends the payload's own values.
func checkReply(ctx context.Context, process *server.Process, formatName string, payload workload.Payload) error {
	if process == nil {
		return errors.New("it doesn't serve " + formatName)
	}
	f, _ := format.Named(formatName)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := target.NewRequest(ctx, http.MethodGet, process.URL+payload.Paths[0], http.Header{"Accept": {f.MediaType}}, nil)
	if err != nil {
		return err
	}
	transport := target.Transport()
	defer transport.CloseIdleConnections()
	transport.TLSClientConfig = &tls.Config{RootCAs: process.Roots}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	got, err := f.Decode(payload.Message, body)
	if err != nil {
		// The decoder's own words may quote the user's records.
		return fmt.Errorf("wrong values: its reply isn't this schema's %s", f.Name)
	}
	return schema.Diff(payload.Message, payload.Values[0], got)
}
