//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// A group of its own also keeps the terminal's Ctrl-C from the child, so the host decides what ends when.
func killAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
