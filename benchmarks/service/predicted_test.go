package service_test

import (
	"io"
	"math"
	"net/http"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/results/stats"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/servertest"
)

type way struct{ format, compression string }

// cost is a request's CPU in each pass, and its bytes.
type cost struct {
	cpuUS []float64
	bytes float64
}

// BenchmarkPredicted compares the change that whichwire's rows predict with the change in a server that was
// written, and then migrated, by hand. The targets are 15% for CPU and 2% for bytes.
func BenchmarkPredicted(b *testing.B) {
	const passes, turns = 3, 6
	ways := []way{{format.JSON, "none"}, {format.JSON, "gzip"}, {format.Protobuf, "none"}, {format.Protobuf, "gzip"}}
	json, _ := format.Named(format.JSON)
	own := startHandWritten(b, servertest.Load(b, "bank"), "migrated", json)
	client := &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: users}}
	predicted, actual := map[way]*cost{}, map[way]*cost{}
	for _, w := range ways {
		predicted[w], actual[w] = new(cost), &cost{bytes: own.bytes(b, client, w)}
	}
	for _, row := range clitest.Results(b, "size", "bank", "--records", "account/1").Sizes {
		if c := predicted[way{row.Format, row.Compression}]; c != nil {
			c.bytes = float64(row.Bytes)
		}
	}
	for range passes {
		for _, row := range clitest.Results(b, "load", "bank", "--library", "encoding/json,protobuf-go", "--compression", "none,gzip", "--no-floor", "--quick").Loads {
			c := predicted[way{row.Format, row.Compression}]
			c.cpuUS = append(c.cpuUS, row.ServerCPUUS)
		}
		for range turns {
			for _, w := range ways {
				j := w.job()
				actual[w].cpuUS = append(actual[w].cpuUS, float64(own.run(b, client, j).Microseconds())/float64(users*j.perUser))
			}
		}
	}
	for _, step := range [][2]way{{ways[0], ways[1]}, {ways[1], ways[3]}, {ways[0], ways[3]}, {ways[0], ways[2]}} {
		change := func(costs map[way]*cost) (from, to, bytes float64) {
			return stats.Summarize(costs[step[0]].cpuUS).Median, stats.Summarize(costs[step[1]].cpuUS).Median, costs[step[1]].bytes / costs[step[0]].bytes
		}
		from, to, bytes := change(predicted)
		realFrom, realTo, realBytes := change(actual)
		cpuOff, bytesOff := to/from/(realTo/realFrom)-1, bytes/realBytes-1
		b.Logf("%v to %v: CPU predicted %.0f to %.0f µs, real %.0f to %.0f, off by %+.1f%%; bytes predicted ×%.4f, real ×%.4f",
			step[0], step[1], from, to, realFrom, realTo, 100*cpuOff, bytes, realBytes)
		if math.Abs(cpuOff) > 0.15 || math.Abs(bytesOff) > 0.02 {
			b.Errorf("%v to %v is past its target", step[0], step[1])
		}
	}
}

func (w way) job() job {
	f, _ := format.Named(w.format)
	j := job{method: http.MethodGet, path: "/account/1", mediaType: f.MediaType, bodies: [][]byte{nil}, perUser: 60}
	if w.compression != results.Uncompressed.Compression {
		j.compression, j.perUser = w.compression, 8
	}
	return j
}

func (c contender) bytes(b *testing.B, client *http.Client, w way) float64 {
	j := w.job()
	request, err := http.NewRequest(j.method, c.url+j.path, nil)
	check(b, err)
	request.Header = http.Header{"Accept": {j.mediaType}, "Accept-Encoding": {j.compression}}
	reply, err := client.Do(request)
	check(b, err)
	defer func() { _ = reply.Body.Close() }()
	size, err := io.Copy(io.Discard, reply.Body)
	check(b, err)
	return float64(size)
}
