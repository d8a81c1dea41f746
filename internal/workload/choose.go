package workload

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input/api"
	"whichwire/internal/results/units"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

var parameter = regexp.MustCompile(`\{[^{}]*\}`)

// glob matches a whole text in either case. * stands for anything, and {id} for any parameter.
func glob(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(parameter.ReplaceAllString(strings.ToValidUTF8(pattern, ""), "{}"))
	return regexp.MustCompile("(?i)^" + strings.NewReplacer(`\*`, ".*", `\{\}`, `\{[^{}]*\}`).Replace(quoted) + "$")
}

// matching returns the endpoints that the pattern names, with or without their method. Failing any, it
// returns those whose names contain it.
func matching(endpoints []*api.Endpoint, pattern string) (found []*api.Endpoint) {
	for _, matcher := range []*regexp.Regexp{glob(pattern), glob("*" + pattern + "*")} {
		for _, e := range endpoints {
			if matcher.MatchString(e.Name) || matcher.MatchString(strings.TrimPrefix(e.Name, e.Method+" ")) {
				found = append(found, e)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// hostFilter allows every host where the user names none. A name without a port allows every port.
func hostFilter(names []string) func(host string) bool {
	var allowed []*regexp.Regexp
	for _, name := range names {
		allowed = append(allowed, glob(name), glob(name+":*"))
	}
	return func(host string) bool {
		return len(names) == 0 || slices.ContainsFunc(allowed, func(r *regexp.Regexp) bool { return r.MatchString(host) })
	}
}

const otherHosts = "calls to other hosts"

// onHosts comes before grouping, so that another host's endpoints change no name.
func (l *loader) onHosts(calls []api.Call, a *api.API) []api.Call {
	allows := hostFilter(l.options.Hosts)
	return slices.DeleteFunc(calls, func(call api.Call) bool {
		address, err := url.Parse(call.URL)
		if err != nil || allows(address.Host) {
			return false
		}
		if call.HasJSON() {
			l.passedHosts[address.Host] = true
		}
		a.LeaveOut(otherHosts, 1)
		return true
	})
}

// chooseEndpoints applies --host and --endpoint.
func (l *loader) chooseEndpoints(a *api.API) error {
	allows := hostFilter(l.options.Hosts)
	a.Keep("endpoints of other hosts", func(e *api.Endpoint) bool {
		for _, host := range e.Hosts {
			l.passedHosts[host] = true
		}
		return len(l.options.Hosts) == 0 || slices.ContainsFunc(e.Hosts, allows)
	})
	if len(a.Endpoints) == 0 && len(l.options.Hosts) > 0 {
		hosts := slices.Sorted(maps.Keys(l.passedHosts))
		return badinput.Errorf("--host: %s has no JSON from %s; its hosts are %s", l.Name, strings.Join(l.options.Hosts, " or "), cmp.Or(shortList(hosts), "not named"))
	}
	if len(l.options.Endpoints) == 0 || len(a.Endpoints) == 0 {
		return nil
	}
	chosen := map[*api.Endpoint]bool{}
	for _, pattern := range l.options.Endpoints {
		found := matching(a.Endpoints, pattern)
		if len(found) == 0 {
			return badinput.Errorf("--endpoint: %v", noMatch(a, pattern))
		}
		for _, e := range found {
			chosen[e] = true
		}
	}
	a.Keep("endpoints not chosen", func(e *api.Endpoint) bool { return chosen[e] })
	return nil
}

func noMatch(a *api.API, pattern string) error {
	names := lists.Map(a.Endpoints, func(e *api.Endpoint) string { return e.Name })
	return fmt.Errorf("%q matches no endpoint; choose from %s", pattern, shortList(names))
}

// warnOfHosts speaks up because a browser's capture holds other people's APIs too.
func (l *loader) warnOfHosts(a *api.API) {
	calls := map[string]int{}
	for _, e := range a.Endpoints {
		if e.Calls > 0 && len(e.Hosts) > 0 {
			calls[e.Hosts[0]] += e.Calls
		}
	}
	hosts := slices.SortedFunc(maps.Keys(calls), func(a, b string) int { return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b)) })
	if len(hosts) > 1 && len(l.options.Hosts) == 0 {
		l.warn("several-hosts", "the calls go to %d hosts, which are measured as one API: %s; keep your own with --host", len(hosts), shortList(hosts))
	}
}

func shortList(names []string) string { return units.List(names, 12) }

// OnePayload is for commands that work on a single payload. Of one endpoint's two, it is the reply.
func (w *Workload) OnePayload() (Payload, error) {
	var names []string
	for _, e := range w.Endpoints {
		if name := fmt.Sprintf("%q", e.Name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		return Payload{}, badinput.Errorf("%s has %d endpoints, and this command works on one; pick it with --endpoint: %s", w.Name, len(names), shortList(names))
	}
	if len(w.Endpoints) == 2 && w.Payloads[1].Name == w.Endpoints[1].Name {
		return w.Payloads[1], nil
	}
	return w.Payloads[0], nil
}
