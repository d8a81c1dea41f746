package stack

import (
	"cmp"
	"strconv"
	"strings"

	"whichwire/internal/results"
)

// Brotli and zstd are modules that nginx's usual builds lack.
var nginx = Hop{
	Name: "nginx", Title: "nginx", Role: Proxy,
	Marks:       []Mark{{"Server", "nginx"}, {"Server", "openresty"}},
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{1, 4, 5, 6, 9}}},
	Steps: onlyCompresses(nginxCompress, results.Step{
		Text:  "In the `location` block that passes requests to the API, put this in place of any `gzip on`, and run `nginx -s reload`.",
		Code:  "gzip off;",
		File:  "nginx.conf",
		Check: plainCheck,
		Undo:  "Put back what was there, and reload.",
	}),
}

func nginxCompress(change Change) results.Step {
	return results.Step{
		Text: "Put this in the `location` block that has the API's `proxy_pass` or `fastcgi_pass`, and run `nginx -t && nginx -s reload`." +
			proxyNotes(change, "Change `/session` to match such routes, and any HTML page with a token, since nginx compresses HTML too."),
		Code: code("nginx/compress.conf",
			"level 5", "level "+strconv.Itoa(cmp.Or(change.Codings[0].Level, 1)),
			"1024", leastLength(change),
			"application/json", strings.Join(compressedTypes(change), "\n    ")),
		File:  "nginx.conf",
		Check: encodingCheck(change),
		Undo:  "Take the lines out, and reload.",
	}
}
