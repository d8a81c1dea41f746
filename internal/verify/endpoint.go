package verify

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/schema"
)

const (
	mostURLs   = 8
	mostErrors = 6
)

// endpoint is what gets a set of checks: a recorded endpoint, or one call that was an error.
type endpoint struct {
	*audit
	outliner
	name string
	// message is nil for an error, a stream, or an endpoint whose bodies the capture lacks.
	message *schema.Message
	// urls stand for all that were recorded, the smallest reply first.
	urls []*recordedURL
}

// recordedURL is the GETs of one path and query.
type recordedURL struct {
	// last is the latest call that the server answered in full, if any was, and position its number in the capture.
	last     *api.Call
	position int
	bodies   [][]byte
	// weight counts the calls that it stands for.
	weight int
}

// status is that of a client with no cache.
func (u *recordedURL) status() int {
	if u.last.Status == http.StatusNotModified {
		return http.StatusOK
	}
	return u.last.Status
}

func (u *recordedURL) size() int { return max(u.last.Reply.Size, len(u.last.Reply.Content)) }

// request asks for uncompressed JSON, by the app's own name for it if there is one.
func (e *endpoint) request(u *recordedURL) request {
	accept := cmp.Or(e.Target.Header.Get("Accept"), u.last.RequestHeader.Get("Accept"))
	switch {
	case u.isStream():
		accept = cmp.Or(accept, "*/*")
	case !strings.Contains(accept, "json") || strings.Contains(accept, ","):
		accept = "application/json"
	}
	return request{path: u.last.Target(), accept: accept}
}

// isStream is true too for a URL's lines of JSON, which were sampled as one list.
func (u *recordedURL) isStream() bool {
	return u.last.Reply.IsStream() || api.Body{ContentType: u.last.ReplyHeader.Get("Content-Type")}.IsStream()
}

func (e *endpoint) isStream() bool { return e.urls[0].isStream() }

// recorded outlines the latest replies that the capture has for a URL.
func (e *endpoint) recorded(u *recordedURL) (before bodies) {
	const most = 10
	for _, content := range u.bodies[max(len(u.bodies)-most, 0):] {
		if doc, err := input.ParseJSON("reply", content); err == nil {
			before = append(before, e.outline(doc.Root))
		}
	}
	return before
}

// endpoints come in the workload's order, the heaviest first, and then the errors.
func (j Job) endpoints() (endpoints []*endpoint) {
	fields := map[string]bool{}
	for _, m := range j.Before.Schema.Messages {
		for _, f := range m.Fields {
			fields[f.Key] = true
		}
	}
	add := func(name string, message *schema.Message, urls []*recordedURL) {
		endpoints = append(endpoints, &endpoint{name: name, message: message, urls: urls, outliner: outliner{fields, map[string]bool{}}})
	}
	recorded := recordedURLs(j.Before.Calls, j.host())
	byEndpoint := map[string][]*recordedURL{}
	for _, u := range recorded {
		byEndpoint[u.last.Endpoint] = append(byEndpoint[u.last.Endpoint], u)
	}
	for _, p := range j.Before.Payloads {
		urls := slices.DeleteFunc(byEndpoint[p.Name], func(u *recordedURL) bool { return len(u.bodies) == 0 })
		if len(urls) > 0 {
			add(p.Name, p.Message, spread(urls))
		}
	}
	for _, e := range j.Before.Unjudged {
		if urls := byEndpoint[e.Name]; e.Direction == results.Reply && len(urls) > 0 {
			add(e.Name, nil, spread(urls))
		}
	}
	most := len(endpoints) + mostErrors
	for _, u := range byEndpoint[""] {
		// Its path was never sorted into a route and ids, so no part of it is shown.
		if !j.OnlyEndpoints && len(endpoints) < most && slices.Contains(lastingErrors, u.status()) && len(u.bodies) > 0 {
			add(fmt.Sprintf("Call %d of the capture, an error", u.position), nil, []*recordedURL{u})
		}
	}
	return endpoints
}

// lastingErrors depend on the request alone, unlike a 401, a 429 or a 503.
var lastingErrors = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity}

// host is the one in the capture whose calls are sent: the target's own, or else the one with the most JSON.
// A browser's capture holds other people's calls too, which aren't for this server to see.
func (j Job) host() string {
	counts := map[string]int{}
	for _, call := range j.Before.Calls {
		if address, err := url.Parse(call.URL); err == nil && call.Reply.IsJSON() {
			counts[address.Host]++
		}
	}
	_, busiest, _ := strings.Cut(j.Target.Origin(), "://")
	if counts[busiest] > 0 {
		return busiest
	}
	for _, host := range slices.Sorted(maps.Keys(counts)) {
		if counts[host] > counts[busiest] {
			busiest = host
		}
	}
	return busiest
}

// Caveats say what of the capture isn't sent.
func (j Job) Caveats() (caveats []string) {
	host := j.host()
	var elsewhere, stripped bool
	for _, call := range j.Before.Calls {
		address, err := url.Parse(call.URL)
		if err != nil || call.Method != http.MethodGet || call.Endpoint == "" {
			continue
		}
		elsewhere = elsewhere || address.Host != host
		stripped = stripped || address.Host == host && call.Target() != address.RequestURI()
	}
	if elsewhere {
		caveats = append(caveats, "Only the capture's calls to "+host+" are sent; choose another with --host.")
	}
	if stripped {
		caveats = append(caveats, "Query values that look like secrets aren't sent; put any that the server needs in --target's query.")
	}
	return caveats
}

// recordedURLs leaves out what the capture itself went on to delete.
func recordedURLs(calls []api.Call, host string) []*recordedURL {
	byPath := map[string]map[string]*recordedURL{}
	for i := range calls {
		call := &calls[i]
		address, err := url.Parse(call.URL)
		if err != nil || address.Host != host {
			continue
		}
		if call.Method == http.MethodDelete {
			delete(byPath, address.Path)
		}
		if call.Method != http.MethodGet || call.Cached || call.Status == 0 {
			continue
		}
		if byPath[address.Path] == nil {
			byPath[address.Path] = map[string]*recordedURL{}
		}
		u := cmp.Or(byPath[address.Path][address.RawQuery], &recordedURL{last: call})
		byPath[address.Path][address.RawQuery] = u
		u.add(call, i+1)
	}
	var urls []*recordedURL
	for _, byQuery := range byPath {
		urls = slices.AppendSeq(urls, maps.Values(byQuery))
	}
	slices.SortFunc(urls, func(a, b *recordedURL) int { return a.position - b.position })
	return urls
}

func (u *recordedURL) add(call *api.Call, position int) {
	u.weight++
	if call.Status == http.StatusNotModified && u.last != call {
		return
	}
	if call.Status != u.last.Status {
		u.bodies = nil
	}
	u.last, u.position = call, position
	if call.Reply.IsJSON() && call.Reply.IsWhole() {
		u.bodies = append(u.bodies, call.Reply.Text())
	}
}

// spread cuts the URLs into runs by the size of their replies, and has the middle of each stand for it.
func spread(urls []*recordedURL) (chosen []*recordedURL) {
	slices.SortStableFunc(urls, func(a, b *recordedURL) int { return a.size() - b.size() })
	count := min(len(urls), mostURLs)
	for i := range count {
		run := urls[i*len(urls)/count : (i+1)*len(urls)/count]
		middle := *run[len(run)/2]
		middle.weight = 0
		for _, u := range run {
			middle.weight += u.weight
		}
		chosen = append(chosen, &middle)
	}
	return chosen
}
