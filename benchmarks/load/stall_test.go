package load_test

import (
	"math"
	"testing"
	"time"

	"whichwire/internal/network/loadgen"
)

// BenchmarkStall sends 1,000 requests a second for 5 s over 50 connections, to a server that stalls for
// one second. A fifth of the requests fall due in the stall and wait evenly from 1 s down to nothing,
// so the true p90 is 500 ms and the true p99 is 950 ms.
func BenchmarkStall(b *testing.B) {
	s := startServer(b, 200)
	for b.Loop() {
		generator, err := loadgen.New(b.Context(), caseFor(loadgen.HTTP1, s.http, "/", loadgen.Shape{Rate: 1000, Connections: 50}))
		if err != nil {
			b.Fatal(err)
		}
		before := s.tell(b, "stall")
		if err := generator.Run(5 * time.Second); err != nil {
			b.Fatal(err)
		}
		generator.Close()
		row, served := generator.Figures(), s.tell(b, "count")-before

		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(row.Requests), "requests")
		b.ReportMetric(row.P90MS, "p90-ms")
		b.ReportMetric(row.P99MS, "p99-ms")
		b.ReportMetric(row.SendLagP50US, "median-send-lag-µs")
		if row.Requests != 5000 || served != 5000 || row.Failed != 0 {
			b.Errorf("%d requests were recorded, %d served and %d failed; want 5000, 5000 and 0", row.Requests, served, row.Failed)
		}
		if math.Abs(row.P90MS/500-1) > 0.05 || math.Abs(row.P99MS/950-1) > 0.05 {
			b.Errorf("p90 is %.0f ms and p99 %.0f ms; want 500 and 950, within 5%%", row.P90MS, row.P99MS)
		}
		if row.SendLagP50US > 100 {
			b.Errorf("the median send lag is %.0f µs; want at most 100 on a quiet Linux machine", row.SendLagP50US)
		}
	}
}
