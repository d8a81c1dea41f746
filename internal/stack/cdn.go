package stack

import "whichwire/internal/results"

var (
	cloudflare = cdn("cloudflare", "Cloudflare", 6, "add a Compression Rule that matches the API's media types, with gzip among its algorithms",
		Mark{"Cf-Cache-Status", ""}, Mark{"Server", "cloudflare"})
	cloudFront = cdn("cloudfront", "CloudFront", 6, "turn on \"Compress objects automatically\" for the API's behavior, and gzip in its cache policy. "+
		"It compresses only replies of 1,000 bytes or more that have a `Content-Length`, and whose media type is on its fixed list",
		Mark{"X-Amz-Cf-Pop", ""}, Mark{"Via", "CloudFront"})
	fastly = cdn("fastly", "Fastly", 1, "set the header `X-Compress-Hint` to `on` as the API's replies are delivered",
		Mark{"X-Served-By", "cache-"})
	otherCDN = cdn("cdn", "your CDN", 6, "turn on gzip for the API's media types",
		Mark{"Server", "AkamaiGHost"}, Mark{"Server", "BunnyCDN"}, Mark{"Server", "Netlify"}, Mark{"Server", "Vercel"})
)

// cdn declares one by what turns its compression on. A customer can't set a CDN's levels, and only Fastly
// documents its own. So gzip's usual level stands in, and no other compression is weighed on a guess.
func cdn(name, title string, level int, turnOn string, marks ...Mark) *Hop {
	on := func(change Change) results.Step {
		text := "In " + title + ", " + turnOn + "."
		if change.MediaType != "" {
			text += " Add `" + change.MediaType + "`; if the CDN won't take it, compress that type on your server. " +
				"Put `Accept` in the key of whatever it caches, or a JSON client may be sent the new format."
		}
		return results.Step{
			Text:  text + breachRisk + " Leave such routes out, and streams too.",
			Check: encodingCheck(change), Undo: undoSetting, Untested: true,
		}
	}
	off := results.Step{
		Text:  "In " + title + ", turn compression off for the API's routes.",
		Check: plainCheck, Undo: undoSetting, Untested: true,
	}
	return &Hop{
		Name: name, Title: title, Role: CDN, Marks: marks,
		Compressors: []Compressor{{Compression: "gzip", Levels: []int{level}}},
		Steps:       onlyCompresses(on, off),
	}
}
