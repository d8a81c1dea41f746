package verdict

import (
	"cmp"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/results/stats"
)

// option is one way to send the payload, and what it costs towards one goal. Lower is better.
type option struct {
	format, compression string
	// A library is empty where the goal doesn't depend on that end.
	serverLibrary, clientLibrary string

	value   float64
	samples []float64
	// exact marks a value that has no noise, such as a size.
	exact bool
	// estimate names the part of the value that was modelled.
	estimate string

	// A fetch keeps these for working out what would change the answer.
	bytes  int
	phases results.Phases
}

// shifted returns the option with a constant added to its value and samples.
func (o option) shifted(by float64) option {
	o.value += by
	o.samples = slices.Clone(o.samples)
	for i := range o.samples {
		o.samples[i] += by
	}
	return o
}

func (o option) library() string { return cmp.Or(o.clientLibrary, o.serverLibrary) }

// gainOver is the fraction of the other's value that this option saves.
func (o option) gainOver(other option) float64 {
	if other.value <= 0 {
		return 0
	}
	return 1 - o.value/other.value
}

// fewestSamples is the least that shows anything of a figure's noise.
const fewestSamples = 3

// unknownNoise stands in for the noise of a figure with fewer samples than that.
const unknownNoise = 0.20

// clearlyBelow reports whether the option is lower than the other by more than the noise.
func (o option) clearlyBelow(other option) bool {
	switch {
	case o.value >= other.value:
		return false
	case o.exact:
		return true
	case min(len(o.samples), len(other.samples)) < fewestSamples:
		return o.gainOver(other) > unknownNoise
	}
	return stats.Differ(o.samples, other.samples)
}

// step says how much effort it takes to get from today to the option.
func (s situation) step(o option) string {
	switch {
	case o.format != s.format:
		return results.Migrate
	case o.serverLibrary != "" && o.serverLibrary != s.ServerLibrary,
		o.clientLibrary != "" && o.clientLibrary != s.ClientLibrary:
		return results.SwitchLibrary
	case o.compression != s.Compression:
		return results.Compress
	}
	return results.Stay
}

// eligible leaves out two kinds of option. ProtoJSON takes a migration's effort and still sends JSON.
// Dropping compression trades one goal for another, so it appears as a condition and never as advice.
func (s situation) eligible(o option) bool {
	return (o.format != "protojson" || s.format == o.format) &&
		(o.compression != uncompressed || s.Compression == uncompressed)
}

// Ties go to the most widely supported choice.
var (
	formatPreference      = []string{"protobuf", "msgpack", "cbor", "flatbuffers", "json"}
	compressionPreference = []string{"gzip", "zstd", "br"}
)

// tie is the fraction within which options count as equal, however steady their samples.
const tie = 0.05

// preferred goes through the options in a fixed order, and leaves one only for a later one that is
// clearly better, so that noise doesn't pick.
func (s situation) preferred(options []option) option {
	compressions := append([]string{s.Compression}, compressionPreference...)
	ordered := slices.SortedFunc(slices.Values(options), func(a, b option) int {
		return cmp.Or(
			cmp.Compare(position(formatPreference, a.format), position(formatPreference, b.format)),
			cmp.Compare(position(compressions, a.compression), position(compressions, b.compression)),
			cmp.Compare(len(s.risks(a)), len(s.risks(b))),
			cmp.Compare(a.format, b.format),
			cmp.Compare(a.serverLibrary, b.serverLibrary),
			cmp.Compare(a.clientLibrary, b.clientLibrary),
		)
	})
	pick := ordered[0]
	for _, o := range ordered[1:] {
		if o.gainOver(pick) > tie && o.clearlyBelow(pick) {
			pick = o
		}
	}
	return pick
}

func lowest(options []option) option {
	return slices.MinFunc(options, func(a, b option) int { return cmp.Compare(a.value, b.value) })
}

func position(order []string, name string) int {
	if i := slices.Index(order, name); i >= 0 {
		return i
	}
	return len(order)
}
