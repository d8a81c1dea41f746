package stack

import (
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/results"
)

const secondMapper = "it needs a Jackson 2 mapper beside Spring Boot's own, which would miss the settings and mix-ins that name and hide your fields"

// Spring Boot sends no header that names it, and Tomcat has no setting for gzip's level.
var spring = Hop{
	Name: "spring", Title: "Spring Boot", Language: "jvm", OwnCodec: true,
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6}}},
	Withheld: map[string]string{
		"gson":            "it ignores Jackson's annotations, so it would send the fields that @JsonIgnore hides",
		"jackson-json":    secondMapper,
		"jackson-msgpack": secondMapper,
	},
	Steps: framework{springCompress, springCompressUploads, springMinify, springRevalidate, springSwitchLibrary, springMigrate}.steps,
}

func springClass(name, notes string, swaps ...string) results.Step {
	text := "Add this class beside your application class, under the same `package` line."
	return results.Step{Text: text + notes, File: name + ".java", Code: code("spring/"+name+".java", swaps...)}
}

func springSettings(lines string) results.Step {
	return results.Step{Text: "Put this at the end of your settings, and remove any line that sets the same.", File: "application.properties", Code: lines}
}

func springCompress(change Change) []results.Step {
	types, notes := compressedTypes(change), pagesNote(change)
	if change.Compresses {
		notes = " Carry over any media types of your own."
		types = append(types, "text/html,text/plain,text/css,text/javascript,application/javascript,text/xml,application/xml")
	}
	settings := springSettings(code("spring/compress.properties", "application/json", strings.Join(types, ","), "1024", leastLength(change)))
	settings.Text += notes + " Tomcat won't compress a reply with a strong ETag, so make yours weak: start it with `W/`, or call `setWriteWeakETag(true)` on Spring's filter."
	steps := []results.Step{settings, springClass("SecretReplies", secretsNote("SECRET_PATHS"))}
	if change.MinBytes > 0 {
		steps = append(steps, springClass("ReplyLengths", " Without it Tomcat compresses the shortest JSON too, which costs a little CPU and does no other harm."))
	}
	_, undo := placeOf(change, "")
	return checked(encodingCheck(change), undo, steps...)
}

func springCompressUploads(Change) []results.Step {
	return checked(gzipUploadCheck, undoUploads, springClass("GzipUploads", " It covers each `@RequestBody`. Set `MAX_BYTES` to the largest body that you take."))
}

func springMinify(change Change) []results.Step {
	var lines []string
	if change.Spaced {
		lines = append(lines, "spring.jackson.serialization.indent-output=false")
	}
	if change.Escaped {
		lines = append(lines, "spring.jackson.json.write.escape-non-ascii=false", "spring.jackson.json.write.escape-forward-slashes=false")
	}
	step := springSettings(strings.Join(lines, "\n"))
	step.Text += " If your own code builds the mapper, turn the same features off there."
	return checked(minifiedCheck, undoAdded, step)
}

func springRevalidate(Change) []results.Step {
	return checked(notModified, undoAdded, springClass("ETags", privateNote+" That takes the place of Spring Security's `no-store`, so set that yourself where "+
		"a browser must keep nothing. Each reply but an `SseEmitter` or a `StreamingResponseBody` is held in memory, so have a handler that sends large files "+
		"call `ShallowEtagHeaderFilter.disableContentCaching(request)`."))
}

// springSwitchLibrary has no code: the only library that isn't withheld is Spring Boot's default.
func springSwitchLibrary(Change) []results.Step { return nil }

func springMigrate(change Change) []results.Step {
	switch {
	case change.Upload:
		return nil
	case change.Format == format.CBOR:
		return checked(sameValuesCheck, undoAdded, springClass("CborReplies",
			" It needs Spring Boot 4, and the dependency `tools.jackson.dataformat:jackson-dataformat-cbor`, whose version Spring Boot manages. "+
				"A `BigDecimal` goes as a decimal fraction (tag 4), so check that your clients read those."))
	default:
		return checked(formatCheck(change), undoAdded,
			springClass("BinaryReplies", "", "application/x-protobuf", change.MediaType),
			encoderStep(change, "Then have each handler take `@RequestHeader HttpHeaders request`, and return `BinaryReplies.ok(request, value, encode)`."))
	}
}
