package advice

import (
	"cmp"
	"strings"

	"whichwire/internal/sys/lists"
)

var formatNames = map[string]string{
	"json": "JSON", "protojson": "ProtoJSON", "protobuf": "Protobuf", "flatbuffers": "FlatBuffers", "cbor": "CBOR", "msgpack": "MessagePack",
}

func formatName(format string) string { return cmp.Or(formatNames[format], format) }

func sentence(text string) string {
	if strings.HasPrefix(text, "gRPC") {
		return text + "."
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// countLines counts those that hold more than a bracket.
func countLines(code string) (lines int) {
	for line := range strings.Lines(code) {
		if strings.Trim(line, " \t\n(){};,") != "" {
			lines++
		}
	}
	return lines
}

// namesOf names the endpoints that a change goes to. It is empty where that is all of them.
func (t *Today) namesOf(changed func(Endpoint) bool) (names []string) {
	some := lists.Keep(t.Endpoints, changed)
	if len(some) == len(t.Endpoints) {
		return nil
	}
	for _, e := range some {
		names = append(names, e.Name)
	}
	return lists.Unique(names)
}
