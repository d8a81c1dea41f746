//go:build !linux

package child

import "os/exec"

// StartTied starts a Command. Only Linux can have it end when this process is killed.
func StartTied(cmd *exec.Cmd) (wait func() error, err error) { return cmd.Wait, cmd.Start() }
