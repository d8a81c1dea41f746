package jvm

import (
	"fmt"
	"io/fs"
	"strconv"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	sources "whichwire/runners/jvm"
)

// usages says, for each of the server's libraries, which artifact holds it and which step of which adapter shows its use.
var usages = map[string]struct{ artifact, file string }{
	"jackson-json":     {"com.fasterxml.jackson.core:jackson-databind", "jackson/JacksonJson.java"},
	"jackson-cbor":     {"com.fasterxml.jackson.dataformat:jackson-dataformat-cbor", "jackson/JacksonCbor.java"},
	"jackson-msgpack":  {"org.msgpack:jackson-dataformat-msgpack", "jackson/JacksonMessagePack.java"},
	"gson":             {"com.google.code.gson:gson", "gson/GsonJson.java"},
	"protobuf-java":    {"com.google.protobuf:protobuf-java", "protobuf/Protobuf.java"},
	"flatbuffers-java": {"com.google.flatbuffers:flatbuffers-java", "flatbuffers/FlatBuffers.java"},
}

func steps(change runner.Change) []string {
	var list []string
	from, to := change.From, change.To
	migrates, uploads := to.Format != from.Format, change.Direction == results.Request
	if migrates || to.ServerLibrary != from.ServerLibrary {
		list = append(list, libraryStep(change))
	}
	switch {
	case migrates && uploads:
		list = append(list, fmt.Sprintf("Take that format in a second handler, with consumes = %q, and keep the one for JSON.", change.MediaType))
	case migrates:
		list = append(list, fmt.Sprintf("Send those bytes from a second handler, with produces = %q, and keep the one for JSON:\n", change.MediaType)+
			quote("spring/Api.java", "reply", "offer.mediaType()", fmt.Sprintf("MediaType.valueOf(%q)", change.MediaType), "ResponseEntity.BodyBuilder ok =", "return", ");", ").body(bytes);"))
	}
	switch {
	case to.Compression == results.Uncompressed.Compression:
		if to.Compression != from.Compression && !uploads {
			list = append(list, "Set server.compression.enabled=false in application.properties.")
		}
	case uploads:
		if to.Compression != from.Compression {
			list = append(list, "Neither Spring nor Tomcat undoes a request's gzip, so read the body like this, with a limit in `most`:\n"+
				quote("spring/Api.java", "decompress", ", INFLATE_BUFFER", ""))
		}
	case migrates || to.Coding != from.Coding:
		list = append(list, compressionStep(change))
	}
	return list
}

func libraryStep(change runner.Change) string {
	library := change.To.ServerLibrary
	usage, known := usages[library]
	if !known {
		return "Use Spring Boot's own Jackson: return the object itself from the handler."
	}
	add := "Add " + usage.artifact + ":" + pinned(usage.artifact)
	direction := "-write"
	if change.Direction == results.Request {
		direction = "-read"
	}
	switch change.To.Format {
	case format.Protobuf:
		return add + ", generate its classes with protoc, and copy between your objects and " + change.Message + " field by field:\n" +
			quote(usage.file, library+direction, "parser", change.Message, "T value", "var value", "return value.", "byte[] bytes = message.")
	case format.FlatBuffers:
		return add + ", generate its classes with flatc --java, and copy between your objects and " + change.Message + " field by field:\n" +
			quote(usage.file, library+direction, "binding.pack().applyAsInt(", "pack(", "return builder.", "byte[] bytes = builder.",
				"return binding.unpack().apply(", "var value = "+change.Message+".getRootAs"+change.Message+"(")
	default:
		return add + ", and read and write your own classes with one shared instance:\n" + quote(usage.file, library)
	}
}

func compressionStep(change runner.Change) string {
	mediaTypes, least := "application/json", "2KB"
	if change.MediaType != mediaTypes {
		mediaTypes += "," + change.MediaType
	}
	if change.MinBytes > 0 {
		least = strconv.Itoa(change.MinBytes) + "B"
	}
	return "Turn on gzip in application.properties, with the media type on the compressor's list. The list replaces Spring's own, so add any others that you compress:\n" +
		runner.Excerpt(sources.Properties, "compress", "${whichwire.media-types}", mediaTypes, "2KB", least)
}

// quote panics on a missing file, as Excerpt does on a missing step: both are embedded.
func quote(file, step string, replacements ...string) string {
	source, _ := fs.ReadFile(sources.Sources, file)
	return runner.Excerpt(source, step, replacements...)
}
