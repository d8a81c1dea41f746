//go:build unix

package server

import (
	"strings"
	"testing"
	"time"

	"whichwire/internal/runner"
)

func TestAServerThatNeverBecomesReadyTimesOut(t *testing.T) {
	program := &runner.Program{Command: []string{"sh", "-c", "sleep 600"}}
	if _, _, err := launch(t.Context(), program, "config.json", nil, 50*time.Millisecond); err == nil || !strings.Contains(err.Error(), "wasn't ready within 50ms") {
		t.Errorf("got %v", err)
	}
}
