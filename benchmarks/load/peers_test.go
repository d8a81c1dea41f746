package load_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results/stats"
	"whichwire/internal/testkit/testenv"
)

const runs = 3

const benchProto = `syntax = "proto3";
package bench;
message Request {}
message Reply { bytes body = 1; }
service Bench { rpc Get(Request) returns (Reply); }
`

// peer is another load generator, set to its cheapest: it keeps no bodies and writes no report.
type peer struct {
	name    string
	command func(b *testing.B, s *server) *exec.Cmd
}

var (
	wrk = peer{"wrk", func(b *testing.B, s *server) *exec.Cmd {
		return exec.CommandContext(b.Context(), testenv.Tool(b, "wrk"), "-t1", "-c"+strconv.Itoa(users), "-d2s", "http://"+s.http+"/"+grpcMethod)
	}}
	vegeta = peer{"vegeta", func(b *testing.B, s *server) *exec.Cmd {
		cmd := exec.CommandContext(b.Context(), testenv.Tool(b, "vegeta"), "attack", "-rate=0", "-max-body=0", "-output="+os.DevNull,
			"-workers="+strconv.Itoa(users), "-max-workers="+strconv.Itoa(users), "-duration="+runLength.String())
		cmd.Stdin = strings.NewReader("GET http://" + s.http + "/" + grpcMethod + "\n")
		return cmd
	}}
	ghz = peer{"ghz", func(b *testing.B, s *server) *exec.Cmd {
		proto := filepath.Join(b.TempDir(), "bench.proto")
		if err := os.WriteFile(proto, []byte(benchProto), 0o600); err != nil {
			b.Fatal(err)
		}
		return exec.CommandContext(b.Context(), testenv.Tool(b, "ghz"), "--insecure", "--proto="+proto, "--call="+grpcMethod, "--data={}",
			"--concurrency="+strconv.Itoa(users), "--duration="+runLength.String(), "--duration-stop=wait", s.grpc)
	}}
)

// BenchmarkGeneratorCPU reports each generator's CPU time per request, as its whole process's time over
// the server's own count. The generators alternate, and the figure is the median run's. Ours must
// cost no more than any peer.
func BenchmarkGeneratorCPU(b *testing.B) {
	for _, c := range []struct {
		name, transport string
		replySize       int
		peers           []peer
	}{
		{"http1-200B", loadgen.HTTP1, 200, []peer{vegeta, wrk}},
		{"http1-1.6MB", loadgen.HTTP1, 1_600_000, []peer{wrk}},
		{"grpc-200B", loadgen.GRPC, 200, []peer{ghz}},
		{"grpc-1.6MB", loadgen.GRPC, 1_600_000, []peer{ghz}},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := startServer(b, c.replySize)
			address := map[string]string{loadgen.HTTP1: s.http, loadgen.GRPC: s.grpc}[c.transport]
			var ours []float64
			theirs := make([][]float64, len(c.peers))
			for b.Loop() {
				for range runs {
					ours = append(ours, microsecondsPerRequest(b, s, inRole(b.Context(), "generator", c.transport, address)))
					for i, p := range c.peers {
						theirs[i] = append(theirs[i], microsecondsPerRequest(b, s, p.command(b, s)))
					}
				}
			}
			cost := stats.Summarize(ours).Median
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cost, "whichwire-µs")
			for i, p := range c.peers {
				peerCost := stats.Summarize(theirs[i]).Median
				b.ReportMetric(peerCost, p.name+"-µs")
				b.ReportMetric(cost/peerCost, "whichwire/"+p.name)
				if cost > peerCost {
					b.Errorf("a request costs us %.1f µs, and %s only %.1f", cost, p.name, peerCost)
				}
			}
		})
	}
}

func microsecondsPerRequest(b *testing.B, s *server, generator *exec.Cmd) float64 {
	before := s.tell(b, "count")
	if output, err := generator.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", generator, err, output)
	}
	requests := s.tell(b, "count") - before
	if requests == 0 {
		b.Fatalf("%s sent nothing", generator)
	}
	used := generator.ProcessState.UserTime() + generator.ProcessState.SystemTime()
	return float64(used.Microseconds()) / float64(requests)
}
