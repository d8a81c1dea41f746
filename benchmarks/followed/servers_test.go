//go:build unix

package followed_test

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"whichwire/internal/network/link"
	"whichwire/internal/results/stats"
	"whichwire/internal/results/units"
	"whichwire/internal/testkit/testenv"
)

// subject is a server that someone else wrote, with the calls that its users make.
type subject struct {
	name, variant, command string
	paths                  []string
	flags                  []string
	// ready reports whether the first path's reply shows that the server has its data.
	ready func(body []byte) bool
}

var subjects = []subject{{
	name: "datasette", command: "uvicorn main:app --port $PORT --log-level warning",
	paths: []string{"/shop/beers.json?_shape=objects", "/shop/tasks.json?_shape=objects", "/shop/tasks.json?_size=20&_sort=name"},
}, {
	name: "json-server", command: "node app.js", flags: []string{"--traffic", "200"},
	paths: []string{"/beers", "/tasks?_page=1&_limit=50", "/tasks?_page=2&_limit=50"},
}, {
	name: "json-server", variant: "--no-gzip", command: "node app.js --no-gzip",
	paths: []string{"/beers", "/tasks?_page=1&_limit=50", "/tasks?_page=2&_limit=50"},
}, {
	name: "prometheus", command: "sh start.sh", flags: []string{"--server", "other"},
	paths: []string{"/api/v1/metadata", "/api/v1/query?query=%7B__name__%3D~%22go_.%2B%22%7D", "/api/v1/status/flags"},
	ready: func(body []byte) bool { return len(body) > 1000 },
}}

func (s subject) title() string { return strings.TrimSpace(s.name + " " + s.variant) }

// client is Go's, which asks for gzip. It undoes that itself, so that the bytes can be counted.
type client struct {
	*testing.B
	http.Client
	user int
}

func newClient(b *testing.B) *client {
	transport := &http.Transport{DisableCompression: true}
	b.Cleanup(transport.CloseIdleConnections)
	return &client{B: b, Client: http.Client{Transport: transport}}
}

func (c *client) get(url string) (wire []byte, isGzip bool) {
	request, err := http.NewRequestWithContext(c.Context(), http.MethodGet, url, nil)
	check(c.B, err)
	request.Header.Set("Accept-Encoding", "gzip")
	request.Header.Set("Cookie", fmt.Sprint("user=", c.user))
	reply, err := c.Do(request)
	check(c.B, err)
	defer reply.Body.Close()
	wire, err = io.ReadAll(reply.Body)
	check(c.B, err)
	return wire, reply.Header.Get("Content-Encoding") == "gzip"
}

// fetch goes from the request to the decoded reply.
func (c *client) fetch(url string) (bytes, ms float64) {
	started := time.Now()
	wire, isGzip := c.get(url)
	var body io.Reader = strings.NewReader(string(wire))
	if isGzip {
		unpacked, err := gzip.NewReader(body)
		check(c.B, err)
		body = unpacked
	}
	check(c.B, json.NewDecoder(body).Decode(new(any)))
	return float64(len(wire)), 1000 * time.Since(started).Seconds()
}

// warm waits for the server's data, and then lets its runtime settle.
func (s subject) warm(c *client, a app) {
	for deadline := time.Now().Add(30 * time.Second); s.ready != nil; time.Sleep(time.Second) {
		if body, _ := c.get(a.url + s.paths[0]); s.ready(body) {
			break
		}
		if time.Now().After(deadline) {
			c.Fatal(s.name, "has no data")
		}
	}
	for range 50 {
		for _, path := range s.paths {
			c.fetch(a.url + path)
		}
	}
}

// throughLink returns the mean call's bytes and wait, on a warm connection.
func (s subject) throughLink(b *testing.B, a app, name string) (bytes, ms float64) {
	network, err := link.Parse(name)
	check(b, err)
	relay, err := link.Relay("127.0.0.1:0", strings.TrimPrefix(a.url, "http://"), network, 1)
	check(b, err)
	defer relay.Close()
	c := newClient(b)
	for _, path := range s.paths {
		var waits []float64
		size, _ := c.fetch("http://" + relay.Addr() + path)
		for range 5 {
			_, wait := c.fetch("http://" + relay.Addr() + path)
			waits = append(waits, wait)
		}
		bytes += size / float64(len(s.paths))
		ms += stats.Summarize(waits).Median / float64(len(s.paths))
	}
	return bytes, ms
}

// addedCPU takes the median over short turns, since the machine's speed drifts by more than a change adds.
func (s subject) addedCPU(c *client, before, after app) (us float64) {
	const rounds = 5
	turn := func(a app) float64 {
		started := a.cpu(c.B)
		for _, path := range slices.Repeat(s.paths, rounds) {
			c.get(a.url + path)
		}
		return 1e6 * (a.cpu(c.B) - started).Seconds() / float64(rounds*len(s.paths))
	}
	var added []float64
	for started := time.Now(); time.Since(started) < 15*time.Second; {
		added = append(added, (-turn(before)+turn(after)+turn(after)-turn(before))/2)
	}
	return stats.Summarize(added).Median
}

func beside(b *testing.B, what string, write func(float64) string, predicted, real, tolerance float64) string {
	if math.Abs(predicted-real) > tolerance*math.Abs(real) {
		b.Errorf("%s: %s was predicted, and it is %s", what, write(predicted), write(real))
	}
	return fmt.Sprintf("%s / %s", write(predicted), write(real))
}

// follow returns the server's row of the table.
func (s subject) follow(b *testing.B) string {
	c, before := newClient(b), start(b, s.name, s.command)
	s.warm(c, before)
	capture := before.record(b, func(url string) {
		// Each is another user's first call, so that nothing counts as a repeat.
		for c.user = range 10 {
			for _, path := range s.paths {
				c.fetch(url + path)
			}
		}
	})
	r, path := advise(b, capture, s.flags...)
	advice, after, cpu := r.Recommendation, before, "no change"
	if len(advice.Changes) > 0 {
		after = start(b, s.name, s.command, advice.Changes...)
		s.warm(c, after)
		signed := func(us float64) string { return fmt.Sprintf("%+.0f µs", us) }
		cpu = beside(b, "added CPU", signed, advice.Advised.ServerCPUUS-advice.Today.ServerCPUUS, s.addedCPU(c, before, after), 0.25)
	}
	failed := slices.Compact(after.verify(b, capture, path))
	bytes, wait := s.throughLink(b, after, r.Question.Network)
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s | %s |", s.title(), advice.Text, units.Bytes(float64(advice.Today.Bytes)),
		beside(b, "bytes", units.Bytes, float64(advice.Advised.Bytes), bytes, 0.05),
		beside(b, "wait", units.Milliseconds, advice.Advised.WaitMS, wait, 0.10),
		cpu, cmp.Or(strings.Join(failed, ", "), "none"))
}

// BenchmarkServers prints a Markdown table. Each pair is predicted / real, for the mean call.
func BenchmarkServers(b *testing.B) {
	testenv.Tool(b, "prometheus")
	table := []string{"| Server | Advice | Bytes before | Bytes | Wait | Added CPU | Checks that fail |", "|---|---|---|---|---|---|---|"}
	for _, s := range subjects {
		b.Run(s.title(), func(b *testing.B) {
			table = append(table, s.follow(b))
			b.ReportMetric(0, "ns/op")
		})
	}
	fmt.Println(strings.Join(table, "\n"))
}
