package stack

import (
	"cmp"
	"fmt"

	"whichwire/internal/results"
)

var other = Hop{
	Name: "other", Title: "your server",
	Compressors: []Compressor{{Compression: "gzip", Levels: []int{6, 4}}},
	Steps:       anyServerSteps,
}

// anyServerSteps say in prose what a change takes on a framework that we can't test.
func anyServerSteps(change Change) []results.Step {
	step := results.Step{Undo: "Take the change back.", Untested: true}
	switch {
	case change.Kind == results.Compress && change.Upload:
		step.Text = "Before the JSON parser, decompress a body that comes with `Content-Encoding: gzip`, and read any other as today. " +
			"Apply your size limit to the decompressed body, and answer 400 to a damaged one."
		step.Check = "The same upload gets the same reply with and without gzip."
		step.Undo = "Have the clients stop compressing, and then take the change back."
	case change.Kind == results.Compress && len(change.Codings) == 0:
		step.Text, step.Check = "Turn off your framework's compression for the API's routes.", plainCheck
	case change.Kind == results.Compress:
		step.Text = fmt.Sprintf("Turn on your framework's gzip middleware at level %d, for `%s` replies of %s bytes or more. ",
			cmp.Or(change.Codings[0].Level, 6), cmp.Or(change.MediaType, "application/json"), leastLength(change)) +
			"It must send `Vary: Accept-Encoding`, and leave streams alone." + breachRisk + " Leave such routes out."
		step.Check = encodingCheck(change)
	case change.Kind == results.Minify:
		step.Text = "In the JSON encoder that writes the API's replies, turn off indentation, and have it write UTF-8 and `/` without escapes."
		step.Check = minifiedCheck
	case change.Kind == results.Revalidate:
		step.Text = "Turn on your framework's ETag middleware for GETs, leaving out streams. It should hash the body before it is compressed, " +
			"and answer 304 where `If-None-Match` holds that tag, with or without `W/`. " +
			"Send `Cache-Control: private, no-cache` where a reply has none, so that no shared cache keeps it."
		step.Check = "A second GET with the first's `ETag` as its `If-None-Match` gets a 304."
	case change.Kind == results.SwitchLibrary:
		step.Text = "Make " + change.Library + " the framework's JSON library, so that its own filtering of fields still runs."
		step.Check = "Replies hold the same keys and values as before, times and large numbers included."
	case change.Kind == results.Migrate:
		step.Text, step.Check = anyServerMigration(change), "A client that hasn't changed still works, and one that has gets the same values."
		step.Undo = "Move the clients back to JSON, and then take the change back."
	default:
		return nil
	}
	return []results.Step{step}
}

const minifiedCheck = "`curl -s URL` prints one line, with no `\\u` or `\\/` in it."

func anyServerMigration(change Change) string {
	switch {
	case change.Transport == results.GRPC:
		return "Add a service to the .proto, and serve it with your language's gRPC library beside the JSON API. " +
			"A server refuses a request over 4 MiB until its limit is raised."
	case change.Upload:
		return "Decode a body as " + change.Format + " where its `Content-Type` is `" + change.MediaType + "`, and as JSON otherwise. Validate both alike."
	}
	return "Where `Accept` names `" + change.MediaType + "`, encode the reply as " + change.Format + " and send that `Content-Type`. " +
		"Encode what the framework has already filtered, or hidden fields will go out, and keep the status and headers. " +
		"Every other client gets JSON, `*/*` included. Send `Vary: Accept` with both."
}
