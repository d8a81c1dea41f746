//go:build !linux

package clock

import "time"

// alarm is Go's own timer, on systems with no timerfd.
type alarm struct{}

func newAlarm() *alarm { return &alarm{} }

func (*alarm) sleep(d time.Duration) { time.Sleep(d) }
