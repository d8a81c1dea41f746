package plan

import (
	"fmt"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
)

// nextSteps says how to make the advised change on the user's stack.
func (x *run) nextSteps(advice *results.Recommendation) (steps []string) {
	if advice.Advice == results.Stay {
		return []string{"Keep results.json, and let `whichwire compare` tell you in CI when a reply grows or the answer changes."}
	}
	if advice.Advice == results.Migrate {
		steps = append(steps, "Write the schema into your repository with `whichwire schema INPUT --out DIR`, and generate your code from it. "+
			"Run that again as your data grows: it keeps every field's number.")
	}
	today := advice.Today.Setup
	today.Coding = results.Coding{Compression: x.Question.Compression, Level: x.Question.Level, Compressor: x.Question.Compressor}
	for _, coding := range x.Question.Codings {
		if today.Coding == advice.Coding && advice.Advice == results.Compress {
			today.Coding = coding // the change is for the endpoints that lack it
		}
	}
	f, _ := format.Named(advice.Format)
	if server := x.server.Language.Server; server != nil && server.Steps != nil {
		steps = append(steps, server.Steps(runner.Change{
			From: today, To: advice.Setup, MediaType: f.MediaType, Message: string(x.headline.Message.Desc.Name()),
			MinBytes: advice.MinBytes, Direction: x.direction(),
		})...)
	}
	for _, client := range advice.Clients {
		steps = append(steps, x.clientSteps(client, f.MediaType)...)
	}
	return steps
}

func (x *run) clientSteps(client results.ClientAdvice, mediaType string) (steps []string) {
	from, to, where := client.Today.Setup, client.Advised.Setup, "In the "+client.Client+" client, "
	header := "Accept"
	if x.direction() == results.Request {
		header = "Content-Type"
		if to.Compression != from.Compression && to.Level > 0 {
			steps = append(steps, fmt.Sprintf("%scompress the body with %s at level %d, and send `Content-Encoding: %[2]s`.", where, to.Compression, to.Level))
		}
	}
	switch {
	case to.Transport != from.Transport:
		steps = append(steps, fmt.Sprintf("%scall the gRPC service through its generated stub, with %s as the codec.", where, to.ClientLibrary))
	case to.Format != from.Format:
		steps = append(steps, fmt.Sprintf("%ssend `%s: %s` and use %s. Clients that don't ask keep %s.", where, header, mediaType, to.ClientLibrary, from.Format))
	case to.ClientLibrary != from.ClientLibrary:
		steps = append(steps, fmt.Sprintf("%sreplace %s with %s.", where, from.ClientLibrary, to.ClientLibrary))
	}
	return steps
}
