package fetch

import (
	"strconv"
	"strings"
	"time"

	"whichwire/internal/results/stats"
)

// A sample is one fetch, split into milliseconds that don't overlap.
type sample struct {
	bytes int
	// The waiting, which the network decides.
	connect, tls, transfer float64
	// The work, which the CPUs decide.
	encode, compress, decompress, decode float64
}

func newSample(r reply) sample {
	s := sample{
		bytes: r.Bytes, connect: r.ConnectNS / 1e6, tls: r.TLSNS / 1e6,
		encode: r.EncodeNS / 1e6, compress: r.CompressNS / 1e6, decompress: r.DecompressNS / 1e6, decode: r.DecodeNS / 1e6,
	}
	s.transfer = max(0, r.RequestNS/1e6-s.connect-s.tls)
	// A server can't have worked for longer than the client waited, whatever its header says.
	serverSpent := func(name string, phase *float64) {
		spent := min(s.transfer, serverTiming(r.ServerTiming, name))
		*phase, s.transfer = *phase+spent, s.transfer-spent
	}
	serverSpent("encode", &s.encode)
	serverSpent("compress", &s.compress)
	serverSpent("decompress", &s.decompress)
	serverSpent("decode", &s.decode)
	return s
}

// withHandshake moves the emulated TCP handshake into the connect phase. The client connected to the
// relay at once, and met that time in whichever phase came next.
func (s sample) withHandshake(handshake time.Duration) sample {
	next := &s.transfer
	if s.tls > 0 {
		next = &s.tls
	}
	moved := min(*next, milliseconds(handshake))
	*next -= moved
	s.connect += moved
	return s
}

func (s sample) waiting() float64 { return s.connect + s.tls + s.transfer }
func (s sample) work() float64    { return s.encode + s.compress + s.decompress + s.decode }

// serverTiming returns one metric's milliseconds from a Server-Timing header, or 0.
func serverTiming(header, name string) float64 {
	for metric := range strings.SplitSeq(header, ",") {
		parts := strings.Split(strings.ReplaceAll(metric, " ", ""), ";")
		for _, parameter := range parts[1:] {
			if text, ok := strings.CutPrefix(parameter, "dur="); ok && parts[0] == name {
				if value, err := strconv.ParseFloat(strings.Trim(text, `"`), 64); err == nil && value > 0 {
					return value
				}
			}
		}
	}
	return 0
}

// typical takes the median of each phase, and the mean of the bytes.
func typical(samples []sample) sample {
	median := func(phase func(sample) float64) float64 {
		values := make([]float64, len(samples))
		for i, s := range samples {
			values[i] = phase(s)
		}
		return stats.Summarize(values).Median
	}
	bytes := len(samples) / 2
	for _, s := range samples {
		bytes += s.bytes
	}
	return sample{
		bytes:      bytes / len(samples),
		connect:    median(func(s sample) float64 { return s.connect }),
		tls:        median(func(s sample) float64 { return s.tls }),
		transfer:   median(func(s sample) float64 { return s.transfer }),
		encode:     median(func(s sample) float64 { return s.encode }),
		compress:   median(func(s sample) float64 { return s.compress }),
		decompress: median(func(s sample) float64 { return s.decompress }),
		decode:     median(func(s sample) float64 { return s.decode }),
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
func duration(ms float64) time.Duration    { return time.Duration(ms * float64(time.Millisecond)) }
