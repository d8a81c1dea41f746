package stack

import (
	"cmp"
	"slices"
	"strconv"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
)

// framework holds the steps of each change. One that is nil can't be made there.
type framework struct {
	compress, compressUploads, minify, revalidate, switchLibrary func(Change) []results.Step
	// migrate returns nil for a format that has no tested code.
	migrate func(Change) []results.Step
}

func (f framework) steps(change Change) []results.Step {
	var chosen func(Change) []results.Step
	switch change.Kind {
	case results.Compress:
		if chosen = f.compress; change.Upload {
			chosen = f.compressUploads
		} else if len(change.Codings) == 0 {
			return []results.Step{{Text: "Remove the middleware that compresses replies.", Check: plainCheck, Undo: "Put it back.", Untested: true}}
		}
	case results.Minify:
		chosen = f.minify
	case results.Revalidate:
		chosen = f.revalidate
	case results.SwitchLibrary:
		chosen = f.switchLibrary
	case results.Migrate:
		chosen = f.migrate
	}
	var steps []results.Step
	if chosen != nil && change.Transport != results.GRPC {
		steps = chosen(change)
	}
	if steps == nil && (change.Kind == results.Migrate || change.Kind == results.SwitchLibrary && chosen != nil) {
		return []results.Step{migrationOutline(change)}
	}
	return steps
}

// migrationOutline is for a format or a library that takes code which only the team can write.
func migrationOutline(change Change) results.Step {
	library := cmp.Or(change.Library, "a library for "+change.Format)
	step := results.Step{Untested: true, Check: sameValuesCheck, Undo: "Move the clients back first, and then remove the new code."}
	switch {
	case change.Kind == results.SwitchLibrary:
		step.Text, step.Undo = "Put "+library+" in place of today's library, wherever a body is encoded or decoded.", "Put the old calls back."
	case change.Transport == results.GRPC:
		step.Text = "Add a service to the .proto, and serve it with " + library + " on a port beside the JSON one. " +
			"Build each message from the fields that JSON sends today. A client refuses a reply over 4 MiB until its limit is raised."
	case change.Upload:
		step.Text = "Where Content-Type is `" + change.MediaType + "`, decode the body with " + library + " and validate it as you do JSON. Keep reading JSON otherwise."
	default:
		step.Text = "Where a client's Accept prefers `" + change.MediaType + "`, encode the reply with " + library + " and send that Content-Type. " +
			"Encode it after hidden fields are taken out, keep its status and cookies, and send `Vary: Accept` with JSON too."
	}
	return step
}

const (
	sameValuesCheck = "`whichwire verify` finds the same keys and values as in your capture."
	notModified     = "`curl -s -o /dev/null -D - URL` shows an `ETag`. With `-H 'If-None-Match: THAT'` the status is 304."
	gzipUploadCheck = "`gzip -c body.json | curl --data-binary @- -H 'Content-Type: application/json' -H 'Content-Encoding: gzip' URL` gets the usual answer."
	privateNote     = " A reply with no Cache-Control of its own gets `private, no-cache`: no shared cache may keep it, and each client asks again before reusing it."
	undoUploads     = "Stop the clients' new uploads first, and then remove what you added."
	undoAdded       = "Remove what you added."
)

func formatCheck(change Change) string {
	if change.Upload {
		return "An upload with `Content-Type: " + change.MediaType + "` gets the same answer as one in JSON."
	}
	return "`curl -s -o /dev/null -D - -H 'Accept: " + change.MediaType + "' URL` shows that Content-Type. Errors, and clients that don't ask, keep JSON."
}

// secretsNote says how to spare routes from compression, given the name of the code's list.
func secretsNote(list string) string {
	return breachRisk + " Put such routes in `" + list + "`, in place of the sample `/session`."
}

// pagesNote goes with code that leaves HTML out, unless it was compressed before.
func pagesNote(change Change) string {
	if change.Compresses {
		return ""
	}
	return " HTML is left alone, since pages often hold a CSRF token."
}

// placeOf says where a compression middleware goes, and how to take it back.
func placeOf(change Change, usual string) (place, undo string) {
	if change.Compresses {
		return "in place of the compression that is there", "Put the old compression back."
	}
	return usual, undoAdded
}

// levelOf returns the level of a compression as text, or "" where it isn't on offer.
func (c Change) levelOf(compression string) string {
	i := slices.IndexFunc(c.Codings, func(coding results.Coding) bool { return coding.Compression == compression })
	if i < 0 {
		return ""
	}
	usual, _ := compress.Named(compression)
	return strconv.Itoa(cmp.Or(c.Codings[i].Level, usual.Level))
}
