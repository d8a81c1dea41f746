// Package link emulates a network under real TCP, and models the same link in plain arithmetic.
// It needs no privileges: both TCP ends are gVisor netstacks inside this process.
package link

import (
	"strconv"
	"strings"
	"time"

	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

// Network is a link's name and figures. Zero figures mean no emulation.
type Network struct {
	Name string
	results.Link
}

// Loopback is the machine's own network, left as it is.
var Loopback = Network{Name: "loopback"}

// Datacenter lies between two services. Its bytes have no price.
var Datacenter = preset("datacenter", 10_000_000, 10_000_000, 0.5)

// Presets are the named networks, fastest first. docs/networks.md gives their sources.
var Presets = []Network{
	Loopback,
	Datacenter,
	preset("wifi", 40_000, 33_000, 2),
	preset("cable", 5_000, 1_000, 28),
	preset("lte", 12_000, 12_000, 70),
	preset("4g", 9_000, 1_500, 60),
	preset("slow-4g", 1_600, 750, 150),
	preset("3g", 1_600, 768, 300),
	preset("slow-3g", 780, 330, 200),
	preset("edge", 240, 200, 840),
}

// Default names the network that is used when the user names none.
const Default = "4g"

func preset(name string, down, up, rtt float64) Network {
	return Network{name, results.Link{DownKbps: down, UpKbps: up, RTTMS: rtt}}
}

// Names lists the presets, for help texts and errors.
func Names() string {
	names := lists.Map(Presets, func(n Network) string { return n.Name })
	return strings.Join(names, ", ")
}

// Parse reads a preset's name, or DOWN/UP/RTT[/LOSS] in kbit/s, kbit/s, ms and percent.
func Parse(text string) (Network, error) {
	text = strings.TrimSpace(text)
	for _, network := range Presets {
		if strings.EqualFold(network.Name, text) {
			return network, nil
		}
	}
	parts := strings.Split(text, "/")
	if len(parts) != 3 && len(parts) != 4 {
		return Network{}, badinput.Errorf("--network %q: no such network; use one of %s, "+
			"or DOWN/UP/RTT[/LOSS] in kbit/s, kbit/s, ms and percent, such as 1600/750/150", text, Names())
	}
	network := Network{Name: text}
	figures := []struct {
		what, unit string
		min, max   float64
		into       *float64
	}{
		{"download rate", "kbit/s", 1, 10_000_000, &network.DownKbps},
		{"upload rate", "kbit/s", 1, 10_000_000, &network.UpKbps},
		{"round-trip time", "ms", 0, 10_000, &network.RTTMS},
		{"loss", "percent", 0, 50, &network.LossPercent},
	}
	for i, part := range parts {
		figure := figures[i]
		value, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if inRange := value >= figure.min && value <= figure.max; err != nil || !inRange {
			return Network{}, badinput.Errorf("--network %q: the %s is %q; write a bare number from %.0f to %.0f, in %s",
				text, figure.what, part, figure.min, figure.max, figure.unit)
		}
		*figure.into = value
	}
	return network, nil
}

// ParseAll reads several networks, keeping each once.
func ParseAll(texts []string) ([]Network, error) {
	var networks []Network
	for _, text := range texts {
		network, err := Parse(text)
		if err != nil {
			return nil, err
		}
		networks = append(networks, network)
	}
	return lists.Unique(networks), nil
}

// Emulated reports whether the network is anything but loopback.
func (n Network) Emulated() bool { return n.DownKbps > 0 }

// RTT is the round-trip time of an empty link.
func (n Network) RTT() time.Duration { return time.Duration(n.RTTMS * float64(time.Millisecond)) }

// The sizes of an Ethernet path with TCP timestamps. Rates count IP bytes.
const (
	// SegmentBytes is the data in a full packet.
	SegmentBytes = 1448
	headerBytes  = 52
	packetBytes  = SegmentBytes + headerBytes
)

// sendTime is how long bytes occupy a wire of the given rate.
func sendTime(bytes int, kbps float64) time.Duration {
	return time.Duration(float64(bytes) * 8 / kbps * float64(time.Millisecond))
}

// TooFast reports whether a Relay would fall behind this network's packets, and so make it seem slower
// than it is. Measure on loopback instead, and add the Model. benchmarks/link finds the bounds.
func (n Network) TooFast() bool {
	return n.Emulated() && (max(n.DownKbps, n.UpKbps) > 100_000 || n.RTTMS < 2)
}
