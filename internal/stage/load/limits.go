package load

import (
	"fmt"
	"runtime"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
)

// BrokenThreshold returns an error if a case of a Run broke a threshold. One that had a threshold and
// failed to give a row hasn't kept it either.
func BrokenThreshold(settings []Setting, rows results.Rows) error {
	for _, row := range rows.Loads {
		if row.Stopped != "" {
			return fmt.Errorf("a threshold failed: %s as %s over %s: %s", row.Operation, row.Format, row.Transport, row.Stopped)
		}
	}
	for _, s := range settings {
		if shape := s.Shapes[0]; len(rows.Failed) > 0 && (shape.MaxP99 > 0 || shape.MaxFailedPercent != nil) {
			return fmt.Errorf("a threshold failed: %s: %s", rows.Failed[0].What, rows.Failed[0].Reason)
		}
	}
	return nil
}

// fullShare is the use of all cores at which the machine counts as full.
const fullShare = 0.8

// crowdedOut reports whether the machine was full, and the generator took more of it than the server.
func crowdedOut(row results.Load) bool {
	cores := (row.GeneratorCPUUS + row.ServerCPUUS) * row.Rate / 1e6
	return row.GeneratorCPUUS > row.ServerCPUUS && cores > fullShare*float64(runtime.NumCPU())
}

// warnOfLimits names, once, the rows whose rate says more about the generator than about the server.
// A floor is expected to be among them.
func (s *tester) warnOfLimits() {
	var limited []string
	for _, row := range s.rows.Loads {
		if row.GeneratorLimited && row.Library != results.FloorLibrary {
			limited = append(limited, row.Format+" over "+row.Transport)
		}
	}
	if len(limited) > 0 {
		spread := "spread the load with --engine locust"
		if s.Engine != nil {
			spread = "add workers"
		}
		s.warn("generator-limited", "The load generator, not the server, was the limit for %s, so those rates and latencies "+
			"understate the server. Lower the load, free the machine, or %s.", strings.Join(lists.Unique(limited), ", "), spread)
	}
}
