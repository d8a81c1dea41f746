package frameworks_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
)

// BenchmarkPredictedMigration compares the change in CPU per request that `whichwire load` predicts for a
// move to protobufjs with that between the two hand-written Express apps. The machine's speed drifts, so
// each change is a share of its own side's JSON figure.
func BenchmarkPredictedMigration(b *testing.B) {
	before, after := expressByHand(b, "bank.cjs"), expressByHand(b, "migrated.cjs")
	for _, c := range []struct{ compression, coding string }{{"gzip", "gzip"}, {"none", "identity"}} {
		b.Run(c.compression, func(b *testing.B) {
			pair := [2]contender{{before, request{account.path, format.JSON, c.coding}}, {after, request{account.path, format.Protobuf, c.coding}}}
			for _, side := range pair {
				side.warm(b, 2*time.Second)
			}
			var predictions, changes []float64
			for range 3 {
				rows := clitest.Results(b, "load", "bank", "--records", "account/1", "--server", "js", "--format", "json,protobuf",
					"--compression", c.compression, "--no-floor", "--duration", "2s").Loads
				from, to := serverCPU(b, rows, "JSON", c.compression), serverCPU(b, rows, "protobufjs", c.compression)
				realFrom, realTo, ratio := takeTurns(b, pair)
				b.Logf("predicted %.0f to %.0f µs, real %.0f to %.0f µs", from, to, realFrom, realTo)
				predictions, changes = append(predictions, 100*(to/from-1)), append(changes, 100*(ratio-1))
			}
			predicted, change := median(predictions), median(changes)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(predicted, "predicted-%")
			b.ReportMetric(change, "real-%")
			if math.Abs(predicted/change-1) > 0.15 {
				b.Errorf("the predicted change of %.1f%% is more than 15%% off the real one of %.1f%%", predicted, change)
			}
		})
	}
}

func serverCPU(b *testing.B, rows []results.Load, library, compression string) float64 {
	i := slices.IndexFunc(rows, func(row results.Load) bool { return row.Library == library && row.Compression == compression })
	if i < 0 {
		b.Fatalf("no load row has %s with %s", library, compression)
	}
	return rows[i].ServerCPUUS
}
