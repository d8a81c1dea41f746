package stack

import (
	"strings"

	"whichwire/internal/results"
)

// Traefik adds no header to a reply, so only --proxy names it. Its levels can't be set.
var traefik = Hop{
	Name: "traefik", Title: "Traefik", Role: Proxy,
	Compressors: []Compressor{
		{Compression: "gzip", Library: "klauspost", Levels: []int{5}},
		{Compression: "zstd", Levels: []int{3}},
		{Compression: "br", Levels: []int{6}},
	},
	Steps: onlyCompresses(traefikCompress, results.Step{
		Text:  "Take the `compress` middleware out of the `middlewares` of the API's router.",
		Check: plainCheck,
		Undo:  "Put it back.",
	}),
}

func traefikCompress(change Change) results.Step {
	var encodings []string
	for _, coding := range change.Codings {
		encodings = append(encodings, coding.Compression)
	}
	return results.Step{
		Text: "Save this in the folder of Traefik's file provider, and add `compress-api@file` to the `middlewares` of the API's router. " +
			"With Docker labels or Kubernetes, give a `compress` middleware the same options. It needs Traefik 3.2 or later." +
			proxyNotes(change, "Give such routes a router of their own, without this middleware."),
		Code: code("traefik/compress.yml",
			"gzip", strings.Join(encodings, ", "),
			"1024", leastLength(change),
			"application/json", strings.Join(compressedTypes(change), "\n          - ")),
		File:  "compress.yml",
		Check: encodingCheck(change),
		Undo:  "Take `compress-api@file` out of the router's `middlewares`.",
	}
}
