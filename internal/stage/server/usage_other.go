//go:build !linux && !windows

package server

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"whichwire/internal/sys/child"
)

func ownUsage(pid int) (Usage, error) {
	out, err := child.Output(context.Background(), "", []string{"LC_ALL=C"}, "ps", "-o", "time=", "-o", "rss=", "-p", strconv.Itoa(pid))
	if err != nil {
		return Usage{}, err
	}
	var minutes, kilobytes int64
	var seconds float64
	if _, err := fmt.Sscanf(out, "%d:%f %d", &minutes, &seconds, &kilobytes); err != nil {
		return Usage{}, fmt.Errorf("ps printed %q: %w", out, err)
	}
	cpu := time.Duration(minutes)*time.Minute + time.Duration(seconds*float64(time.Second))
	return Usage{CPU: cpu, PeakBytes: kilobytes << 10}, nil
}

func childrenOf(pid int) (children []int) {
	// pgrep fails where there is none.
	list, _ := child.Output(context.Background(), "", nil, "pgrep", "-P", strconv.Itoa(pid))
	for text := range strings.FieldsSeq(list) {
		id, _ := strconv.Atoi(text)
		children = append(children, id)
	}
	return children
}
