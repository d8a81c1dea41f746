package load

import (
	"runtime"
	"strings"

	"whichwire/internal/results"
)

// fullShare is the use of all cores at which the machine counts as full.
const fullShare = 0.8

// crowdedOut reports whether the machine was full, and the generator took more of it than the server.
func crowdedOut(row results.Load) bool {
	cores := (row.GeneratorCPUUS + row.ServerCPUUS) * row.Rate / 1e6
	return row.GeneratorCPUUS > row.ServerCPUUS && cores > fullShare*float64(runtime.NumCPU())
}

// warnOfLimits names, once, the rows whose rate says more about the generator than about the server.
// A floor is expected to be among them.
func (s *stage) warnOfLimits() {
	var limited []string
	for _, row := range s.rows.Loads {
		if row.GeneratorLimited && row.Library != results.FloorLibrary {
			limited = append(limited, row.Format+" over "+row.Transport)
		}
	}
	if len(limited) > 0 {
		s.warn("generator-limited", "The load generator, not the server, was the limit for %s, so those rates and latencies "+
			"understate the server. Lower the load, free the machine, or spread the load with --engine locust.",
			strings.Join(unique(limited), ", "))
	}
}
