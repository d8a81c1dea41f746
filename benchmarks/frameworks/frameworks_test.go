// Package frameworks_test compares each framework's server with a hand-written app on that framework, and
// whichwire's prediction for a migration with the real one. With -v, it also prints how each server's CPU
// per request falls as its JIT settles.
//
//	go test ./benchmarks/frameworks -run '^$' -bench . -benchtime 1x -v
package frameworks_test

import (
	"math"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
)

var (
	// emptyPage is nearly all framework.
	emptyPage       = request{"/accountList?limit=0", format.JSON, "identity"}
	account         = request{"/account/1", format.JSON, "identity"}
	accountGzip     = request{"/account/1", format.JSON, "gzip"}
	accountProtobuf = request{"/account/1", format.Protobuf, "identity"}
)

func BenchmarkExpress(b *testing.B) {
	byHand, ours := expressByHand(b, "bank.cjs"), serve(b, "js")
	compare(b, "empty-page", byHand, ours, emptyPage, 3*time.Second)
	compare(b, "account", byHand, ours, account, time.Second)
	compare(b, "account-gzip", byHand, ours, accountGzip, time.Second)
	compare(b, "account-protobuf", expressByHand(b, "migrated.cjs"), ours, accountProtobuf, 2*time.Second)
}

func BenchmarkFastAPI(b *testing.B) {
	byHand, ours := fastAPIByHand(b), serve(b, "python")
	compare(b, "empty-page", byHand, ours, emptyPage, 0)
	compare(b, "account", byHand, ours, account, 0)
	compare(b, "account-gzip", byHand, ours, accountGzip, 0)
}

func BenchmarkSpringBoot(b *testing.B) {
	byHand, ours := springByHand(b), serve(b, "jvm")
	// On two cores, HotSpot was still compiling after a third of these warm-ups.
	compare(b, "empty-page", byHand, ours, emptyPage, 45*time.Second)
	compare(b, "account", byHand, ours, account, 15*time.Second)
	compare(b, "account-gzip", byHand, ours, accountGzip, time.Second)
	compare(b, "account-protobuf", byHand, ours, accountProtobuf, 15*time.Second)
}

func BenchmarkASPNETCore(b *testing.B) {
	byHand, ours := aspNetByHand(b), serve(b, "dotnet")
	compare(b, "empty-page", byHand, ours, emptyPage, 5*time.Second)
	compare(b, "account", byHand, ours, account, 3*time.Second)
	compare(b, "account-gzip", byHand, ours, accountGzip, 2*time.Second)
}

// serve starts our server as `whichwire load` does.
func serve(b *testing.B, language string) app {
	service := servertest.Start(b, servertest.Load(b, "bank"), server.Options{Language: language, Stream: true})
	b.Cleanup(client.CloseIdleConnections)
	return app{service.URL, service.PID}
}

func compare(b *testing.B, name string, byHand, ours app, r request, warmUp time.Duration) {
	b.Run(name, func(b *testing.B) {
		pair := [2]contender{{byHand, r}, {ours, r}}
		for _, c := range pair {
			c.warm(b, warmUp)
		}
		theirs, our, ratio := takeTurns(b, pair)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(our, "server-µs")
		b.ReportMetric(theirs, "by-hand-µs")
		b.ReportMetric(ratio, "ratio")
		if math.Abs(ratio-1) > 0.10 {
			b.Errorf("%.0f µs against %.0f µs by hand: the ratio %.3f is more than 10%% off", our, theirs, ratio)
		}
	})
}
