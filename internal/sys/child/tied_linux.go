package child

import (
	"os/exec"
	"runtime"
	"syscall"
)

// StartTied starts a Command that doesn't watch its stdin, so that it ends even if this process is killed.
// wait takes the place of its Wait.
func StartTied(cmd *exec.Cmd) (wait func() error, err error) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	result := make(chan error, 1)
	go func() {
		// The signal comes when the thread that started it ends, so that thread is held.
		runtime.LockOSThread()
		err := cmd.Start()
		result <- err
		if err == nil {
			result <- cmd.Wait()
		}
	}()
	return func() error { return <-result }, <-result
}
