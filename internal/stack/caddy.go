package stack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"whichwire/internal/results"
)

var caddy = Hop{
	Name: "caddy", Title: "Caddy", Role: Proxy,
	Marks: []Mark{{"Server", "Caddy"}, {"Via", "Caddy"}},
	Compressors: []Compressor{
		{Compression: "gzip", Library: "klauspost", Levels: []int{5, 1, 3, 6, 7, 9}},
		{Compression: "zstd", Levels: []int{3, 1, 7}},
	},
	Steps: onlyCompresses(caddyCompress, results.Step{
		Text:  "Take the `encode` directive out of the API's site block, and run `caddy reload`.",
		Check: plainCheck,
		Undo:  "Put it back, and reload.",
	}),
}

func caddyCompress(change Change) results.Step {
	var encoders []string
	for _, coding := range change.Codings {
		level := strconv.Itoa(cmp.Or(coding.Level, 5))
		if coding.Compression == "zstd" {
			// Caddy takes the names that this library gives to its four speeds.
			level = zstd.EncoderLevelFromZstd(cmp.Or(coding.Level, 3)).String()
		}
		encoders = append(encoders, coding.Compression+" "+level)
	}
	return results.Step{
		Text: "Put this in the API's site block, beside `reverse_proxy`, and run `caddy reload`." +
			proxyNotes(change, "Change `/session*` to list such routes."),
		Code: code("caddy/compress.caddyfile",
			"gzip 5", strings.Join(encoders, "\n\t"),
			"1024", leastLength(change),
			"application/json", strings.Join(compressedTypes(change), "*\n\t\theader Content-Type ")),
		File:  "Caddyfile",
		Check: encodingCheck(change),
		Undo:  "Take the lines out, and reload.",
	}
}
