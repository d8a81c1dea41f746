package locust

import (
	"fmt"
	"math"
	"time"

	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
)

const (
	// A worker is one thread. It was the limit if it was busy for busyShare of the time.
	busyShare = 0.85
	// lateShare is the share of late requests beyond which a schedule counts as missed.
	lateShare = 0.1
)

// figures are the master's merged statistics for one case.
type figures struct {
	Requests      int
	Failures      map[string]int
	BytesReceived int64 `json:"bytes_received"`
	Times         []struct {
		MS    float64
		Count int
	}
	// Shares has an entry for each worker that had users.
	Shares []struct {
		ElapsedS  float64 `json:"elapsed_s"`
		CPUS      float64 `json:"cpu_s"`
		Late      int
		BytesSent int64 `json:"bytes_sent"`
	}
}

func (f *figures) row(shape loadgen.Shape) results.Load {
	counts := loadgen.Counts{Requests: f.Requests, Failures: f.Failures, Latencies: map[time.Duration]int{}}
	for _, bar := range f.Times {
		counts.Latencies[time.Duration(math.Round(bar.MS*float64(time.Millisecond)))] += bar.Count
	}
	var sent int64
	busy := false
	for _, share := range f.Shares {
		counts.Elapsed = max(counts.Elapsed, time.Duration(share.ElapsedS*float64(time.Second)))
		counts.CPU += time.Duration(share.CPUS * float64(time.Second))
		sent += share.BytesSent
		busy = busy || share.CPUS > busyShare*share.ElapsedS
	}
	row := counts.Figures(shape)
	row.BytesSent, row.BytesReceived, row.GeneratorLimited = sent, f.BytesReceived, busy
	return row
}

func (f *figures) warnings(shape loadgen.Shape, workers int) (warnings []results.Warning) {
	late := 0
	for _, share := range f.Shares {
		late += share.Late
	}
	if float64(late) > lateShare*float64(f.Requests) {
		warnings = append(warnings, results.Warning{Code: "locust-late", Message: fmt.Sprintf(
			"Locust sent %d of %d requests late, and its latencies leave that wait out. Add workers, or lower the rate.", late, f.Requests)})
	}
	if len(f.Shares) < workers {
		warnings = append(warnings, results.Warning{Code: "workers-idle", Message: fmt.Sprintf(
			"Only %d of %d Locust workers had work, since there were %d users.", len(f.Shares), workers, shape.Users)})
	}
	return warnings
}
