// Package child starts the programs that whichwire runs, so that none outlives its context.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Command prepares argv to run with env added to our own. When ctx ends, the program is killed along
// with every process that it started.
func Command(ctx context.Context, env []string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = 2 * time.Second
	killAsGroup(cmd)
	return cmd
}

// Output runs argv in dir and returns its stdout. An error holds the end of what it printed.
func Output(ctx context.Context, dir string, env []string, argv ...string) (string, error) {
	cmd := Command(ctx, env, argv...)
	if cmd.Dir = dir; dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+dir)
	}
	var stdout strings.Builder
	var stderr Tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	}
	var printed Tail
	_, _ = printed.Write([]byte(stdout.String() + stderr.String()))
	return stdout.String(), fmt.Errorf("%s: %w: %s", filepath.Base(argv[0]), err, printed.String())
}
