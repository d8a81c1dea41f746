//go:build unix

package clock

import (
	"syscall"
	"time"
)

// CPUTime returns the user and system time that this process has used, without its children's.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
