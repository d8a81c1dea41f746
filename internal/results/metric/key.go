package metric

import (
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
)

// Key is one setting of a row, such as its format.
type Key struct {
	Name, Value string
	// Default marks the value that a row has where it gives none.
	Default bool
}

// defaultLevels are the levels that a row's name leaves out.
var defaultLevels = map[string]int{"gzip": 6, "zstd": 3, "br": 4}

// Identity returns the keys that name the row. Defaults are left out, so that a row keeps its name when
// a release adds a setting.
func (m Metric) Identity() []Key {
	return slices.DeleteFunc(slices.Clone(m.Keys), func(key Key) bool { return key.Default })
}

// Payload returns the row's payload, or nothing where it has none.
func (m Metric) Payload() string { return m.Key("payload") }

// Key returns the value of one of the row's keys, or nothing where it has none.
func (m Metric) Key(name string) string {
	if i := slices.IndexFunc(m.Keys, func(key Key) bool { return key.Name == name }); i >= 0 {
		return m.Keys[i].Value
	}
	return ""
}

// Without returns the metric with these keys left out.
func (m Metric) Without(names ...string) Metric {
	m.Keys = slices.DeleteFunc(slices.Clone(m.Keys), func(key Key) bool { return slices.Contains(names, key.Name) })
	return m
}

// WithPayload returns the metric under another payload's name.
func (m Metric) WithPayload(name string) Metric {
	m.Keys = append([]Key{{Name: "payload", Value: name}}, m.Without("payload").Keys...)
	return m
}

// Row describes the metric's row in a few words.
func (m Metric) Row() string {
	var words []string
	for _, key := range m.Identity() {
		switch {
		case key.Name == "level":
			words = append(words, "level "+key.Value)
		case key.Name == "as_sent":
			words = append(words, "as sent")
		case key.Name != "tls":
			words = append(words, key.Value)
		case key.Value == "true":
			words = append(words, "tls")
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

func newRow(stage string, pairs ...string) Metric { return Metric{Stage: stage}.with(pairs...) }

// with takes names and values in turn.
func (m Metric) with(pairs ...string) Metric {
	for pair := range slices.Chunk(pairs, 2) {
		m = m.withDefault(pair[0], pair[1], "")
	}
	return m
}

// withDefault leaves out a key with no value.
func (m Metric) withDefault(name, value, fallback string) Metric {
	if value != "" {
		m.Keys = append(m.Keys, Key{Name: name, Value: value, Default: value == fallback})
	}
	return m
}

func (m Metric) withCoding(c results.Coding) Metric {
	m = m.with("compressor", c.Compressor, "compression", c.Compression)
	if c.Level == 0 {
		return m
	}
	return m.withDefault("level", strconv.Itoa(c.Level), strconv.Itoa(defaultLevels[c.Compression]))
}

func (m Metric) withHandling(h results.Handling) Metric {
	return m.withDefault("as_sent", strconv.FormatBool(h.AsSent), "false").with("validation", h.Validation)
}
