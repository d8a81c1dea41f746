package clock

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm is a timerfd on Go's network poller. Unlike nanosleep it has no timer slack and blocks no thread.
type alarm struct {
	file        *os.File // nil where the kernel refused a timerfd
	fd          int
	expirations [8]byte
}

func newAlarm() *alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return &alarm{}
	}
	return &alarm{file: os.NewFile(uintptr(fd), "timerfd"), fd: fd}
}

func (a *alarm) sleep(d time.Duration) {
	if a.file != nil {
		setting := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}
		if unix.TimerfdSettime(a.fd, 0, &setting, nil) == nil {
			if _, err := a.file.Read(a.expirations[:]); err == nil {
				return
			}
		}
	}
	time.Sleep(d)
}
