package server

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// UsageOf reads the cost so far of any process of ours.
func UsageOf(pid int) (Usage, error) {
	// This is the id that clock_getcpuclockid(3) returns. /proc has only 10 ms ticks.
	const schedulerClock = 2
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &cpu); err != nil {
		return Usage{}, fmt.Errorf("reading the CPU time of process %d: %w", pid, err)
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return Usage{}, err
	}
	var kilobytes int64
	if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
		_, err = fmt.Sscan(rest, &kilobytes)
	}
	return Usage{CPU: time.Duration(cpu.Nano()), PeakBytes: kilobytes << 10}, err
}
