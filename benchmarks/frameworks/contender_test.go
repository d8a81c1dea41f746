package frameworks_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/child"
)

const (
	users = 8 // as `whichwire load` has
	turns = 15
	turn  = 100 * time.Millisecond
)

type request struct{ path, format, coding string }

// contender is one server, with the request that it is sent.
type contender struct {
	app
	request
}

type app struct {
	url string
	pid int
}

var client = &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: users}}

// takeTurns returns each one's median CPU per request, and the median of the second's over the first's, turn by turn.
func takeTurns(b *testing.B, pair [2]contender) (first, second, ratio float64) {
	var costs [2][]float64
	var ratios []float64
	for i := range turns {
		for _, side := range []int{i % 2, 1 - i%2} {
			costs[side] = append(costs[side], pair[side].load(b, turn))
		}
		ratios = append(ratios, costs[1][i]/costs[0][i])
	}
	return median(costs[0]), median(costs[1]), median(ratios)
}

// warm logs how the CPU per request falls as a JIT settles.
func (c contender) warm(b *testing.B, length time.Duration) {
	const step = 500 * time.Millisecond
	var costs []float64
	for range max(1, length/step) {
		costs = append(costs, c.load(b, step))
	}
	b.Logf("µs a request in each %s: %.0f", step, costs)
}

// load returns the server's CPU per request, in microseconds.
func (c contender) load(b *testing.B, length time.Duration) float64 {
	before, end := c.cpu(b), time.Now().Add(length)
	var count atomic.Int64
	var group sync.WaitGroup
	for range users {
		group.Go(func() {
			for first := true; first || time.Now().Before(end); first = false {
				if err := c.get(); err != nil {
					b.Error(err)
					return
				}
				count.Add(1)
			}
		})
	}
	if group.Wait(); b.Failed() {
		b.FailNow()
	}
	return float64((c.cpu(b) - before).Microseconds()) / float64(count.Load())
}

func (c contender) get() error {
	f, _ := format.Named(c.format)
	call, _ := http.NewRequest(http.MethodGet, c.url+c.path, nil)
	call.Header = http.Header{"Accept": {f.MediaType}, "Accept-Encoding": {c.coding}}
	reply, err := client.Do(call)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	compressed := reply.Header.Get("Content-Encoding") != ""
	if reply.StatusCode != http.StatusOK || !strings.HasPrefix(reply.Header.Get("Content-Type"), f.MediaType) || compressed == (c.coding == "identity") {
		return fmt.Errorf("GET %s: %s with %v", call.URL, reply.Status, reply.Header)
	}
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}

func (c contender) cpu(b *testing.B) time.Duration {
	usage, err := server.UsageOf(c.pid)
	check(b, err)
	return usage.CPU
}

// start runs a program that prints its address, and ends with its input.
func start(b *testing.B, env []string, command ...string) app {
	cmd := child.Command(b.Context(), env, command...)
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	check(b, err)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(b, err)
	return app{url: "http://" + strings.TrimSpace(address), pid: cmd.Process.Pid}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
