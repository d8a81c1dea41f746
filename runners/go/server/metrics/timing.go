package metrics

import (
	"strconv"
	"time"
)

// AppendTiming adds an entry to a Server-Timing value. It writes milliseconds to the nanosecond, so that
// the width seldom differs between formats.
func AppendTiming(dst []byte, name string, d time.Duration) []byte {
	if len(dst) > 0 {
		dst = append(dst, ", "...)
	}
	dst = strconv.AppendInt(append(append(dst, name...), ";dur="...), d.Milliseconds(), 10)
	point := len(dst)
	dst = strconv.AppendInt(dst, int64(time.Millisecond+d%time.Millisecond), 10)
	dst[point] = '.'
	return dst
}
