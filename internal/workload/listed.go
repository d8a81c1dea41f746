package workload

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"whichwire/internal/input/api"
)

// listedEndpoint is one entry of a workload file's endpoints. With files, it is an endpoint of its own.
// Without, its name is a pattern for those of the workload's data.
type listedEndpoint struct {
	Name    string   `yaml:"name"`
	Weight  *float64 `yaml:"weight"`
	Data    string   `yaml:"data"`
	Request string   `yaml:"request"`
}

var methodAndRoute = regexp.MustCompile(`^(?:([A-Z]+) )?(/[^\s*]*)(?: \S+)?$`)

// listedRoutes lets the user settle which segments of a capture's paths are ids.
func (l *loader) listedRoutes() (routes []string) {
	for _, entry := range l.Endpoints {
		if parts := methodAndRoute.FindStringSubmatch(entry.Name); parts != nil {
			routes = append(routes, parts[2])
		}
	}
	return routes
}

// addListed adds the endpoints that have files of their own.
func (l *loader) addListed(a *api.API) (err error) {
	for i, entry := range l.Endpoints {
		if entry.Name == "" {
			return l.errorAt(fmt.Errorf("entry %d has no name; add one, such as GET /orders/{id}", i+1), "endpoints")
		}
		if entry.Data == "" && entry.Request == "" {
			continue
		}
		if slices.ContainsFunc(a.Endpoints, func(e *api.Endpoint) bool { return e.Name == entry.Name }) {
			return l.errorAt(fmt.Errorf("two are named %q; rename one", entry.Name), "endpoints")
		}
		e := &api.Endpoint{Name: entry.Name}
		if parts := methodAndRoute.FindStringSubmatch(entry.Name); parts != nil {
			e.Method, e.Route = parts[1], parts[2]
		}
		if e.Reply.Samples, err = l.samplesIn(entry.Data, a); err != nil {
			return err
		}
		if e.Request.Samples, err = l.samplesIn(entry.Request, a); err != nil {
			return err
		}
		e.Calls = max(len(e.Reply.Samples), len(e.Request.Samples))
		e.Weight = float64(e.Calls)
		a.Endpoints = append(a.Endpoints, e)
	}
	return nil
}

// samplesIn reads a data file, or a folder of them.
func (l *loader) samplesIn(source string, a *api.API) (samples [][]byte, err error) {
	if source == "" {
		return nil, nil
	}
	g := &gathered{}
	if err := l.gather(g, source); err != nil {
		return nil, err
	}
	a.Add(&g.API)
	for _, group := range g.files.groups {
		for _, f := range group {
			samples = append(samples, f.content)
		}
	}
	if len(samples) == 0 {
		return nil, l.errorAt(fmt.Errorf("%s holds no data file; a capture or an OpenAPI document goes under the workload's own data", source), "endpoints")
	}
	return samples, nil
}

// applyWeights keeps the listed endpoints. Each belongs to the first entry that matches it, and an
// entry's weight is split among its endpoints as their calls were.
func (l *loader) applyWeights(a *api.API) error {
	if len(l.Endpoints) == 0 {
		return nil
	}
	listed := map[*api.Endpoint]bool{}
	for _, entry := range l.Endpoints {
		if (entry.Weight == nil) != (l.Endpoints[0].Weight == nil) {
			return l.errorAt(errors.New("some have a weight and some have none; give one to each, or to none to go by their calls"), "endpoints")
		}
		if entry.Weight != nil && !(*entry.Weight >= 0 && *entry.Weight <= math.MaxInt64) {
			return l.errorAt(fmt.Errorf("the weight of %q is out of range; use its calls in some period, or 0 to leave it out", entry.Name), "endpoints")
		}
		found := matching(a.Endpoints, entry.Name)
		if len(found) == 0 && len(l.options.Hosts) == 0 {
			return l.errorAt(noMatch(a, entry.Name), "endpoints")
		}
		found = slices.DeleteFunc(found, func(e *api.Endpoint) bool { return listed[e] })
		total := 0.0
		for _, e := range found {
			total += e.Weight
		}
		for _, e := range found {
			if listed[e] = true; entry.Weight != nil {
				e.Weight *= *entry.Weight / total
			}
		}
	}
	a.Keep("endpoints with no weight in the workload file", func(e *api.Endpoint) bool { return listed[e] && e.Weight > 0 })
	return nil
}
