package server

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func ownUsage(pid int) (Usage, error) {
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
	return Usage{CPU: time.Duration(cpu.Nano()) + endedChildrenCPU(pid), PeakBytes: kilobytes << 10}, err
}

// endedChildrenCPU keeps the total from falling when a server replaces a worker.
func endedChildrenCPU(pid int) time.Duration {
	// These are cutime and cstime in proc_pid_stat(5), counted from the end of the command's name.
	const user, system, tick = 13, 14, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	userTicks, _ := strconv.Atoi(fields[user])
	systemTicks, _ := strconv.Atoi(fields[system])
	return time.Duration(userTicks+systemTicks) * tick
}

// childrenOf asks each thread, since a child belongs to the one that started it.
func childrenOf(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		for text := range strings.FieldsSeq(string(list)) {
			child, _ := strconv.Atoi(text)
			children = append(children, child)
		}
	}
	return children
}
