package advice

import (
	"fmt"
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// A remedy proposes the changes of one kind that could help today. Each has a file of its own.
type remedy func(*ledger) []*change

// remedies are in the order that their changes are made.
var remedies = []remedy{minify, compressReplies, compressUploads, revalidate, switchLibraries, migrate}

// change is one thing to do, in one place.
type change struct {
	kind   string
	effort effort
	// slots name what it sets. Two changes that share one are alternatives.
	slots []string
	// apply makes the change to one call, or leaves that call as it is.
	apply func(call, settings) settings

	// where is a hop's or a client's name, and endpoints is empty for all.
	where     string
	endpoints []string
	// topic names it with its alternatives, such as "Protobuf". action is a short phrase such as "turn on gzip",
	// text a whole sentence, and work what it takes.
	topic, action, text, work string
	risks                     []string
	// steps takes the heaviest reply's settings, with all the advice applied.
	steps func(settings) []results.Step

	// hole, where set, names what wasn't measured for it. Such a change is weighed, but never advised.
	hole string
}

func (c *change) clashes(other *change) bool {
	return slices.ContainsFunc(c.slots, func(slot string) bool { return slices.Contains(other.slots, slot) })
}

// settings are how both ends are set for one call.
type settings struct {
	// Setup has the coding that the server prefers. Validation is ETag where it sends one.
	results.Setup
	// fallback is offered to a client that doesn't ask for that coding.
	fallback results.Coding
	// minBytes is the least size of a body that is compressed.
	minBytes int
	// toldToAsk is true where the client has been set to ask for gzip, and keeps where it has a cache.
	toldToAsk, keeps bool
	// notModified is the share of calls that end in a 304.
	notModified float64
}

const gzip = "gzip"

var usualGzip = results.Coding{Compression: gzip, Level: 6}

// now returns a call's settings today.
func (t *Today) now(c call) settings {
	s := settings{fallback: results.Uncompressed, keeps: c.client.Kind.Caches, notModified: c.NotModified}
	s.Setup = results.Setup{Format: t.Format, Transport: results.HTTP1, Coding: c.Coding, ServerLibrary: t.Server.Library, ClientLibrary: c.client.Library}
	s.AsSent = c.AsSent
	if c.ETag || c.NotModified > 0 {
		s.Validation = results.ETag
	}
	if c.Coding.Compression != compress.None && c.Coding.Compression != gzip {
		s.fallback = usualGzip // every server that has another coding has gzip too
	}
	return s
}

// negotiate returns the set-up that a call ends up with: the server offers, and the client picks.
func (s settings) negotiate(c call, plainBytes float64) results.Setup {
	asks := func(coding results.Coding) bool {
		return slices.Contains(c.client.Asks, coding.Compression) || s.toldToAsk && coding.Compression == gzip
	}
	setup := s.Setup
	switch {
	case plainBytes < float64(s.minBytes):
		setup.Coding = results.Uncompressed
	case setup.Transport == results.GRPC && setup.Compression != compress.None:
		setup.Coding = usualGzip // gRPC has its own compression, and only this one everywhere
	case c.uploads(), asks(s.Coding):
	case asks(s.fallback):
		setup.Coding = s.fallback
	default:
		setup.Coding = results.Uncompressed
	}
	return setup
}

// offered lists the codings on offer, in order of preference.
func (s settings) offered() []results.Coding {
	return lists.Keep([]results.Coding{s.Coding, s.fallback}, func(c results.Coding) bool { return c.Compression != compress.None })
}

// stepsIn returns a hop's steps. Where it has none of its own, they are the prose that fits any server.
func stepsIn(hop *stack.Hop, wanted stack.Change) []results.Step {
	if steps := hop.Steps(wanted); len(steps) > 0 {
		return steps
	}
	return stack.Find(stack.Server, "other").Steps(wanted)
}

// whatever is for steps that don't depend on the other changes.
func whatever(steps []results.Step) func(settings) []results.Step {
	return func(settings) []results.Step { return steps }
}

// workOf says what some steps take.
func workOf(steps []results.Step) string {
	// A setting is a line or two, with the imports that it needs.
	const settingLines = 8
	lines := 0
	for _, step := range steps {
		lines += countLines(step.Code)
	}
	if lines > settingLines {
		return fmt.Sprintf("about %d lines to paste", (lines+5)/10*10)
	}
	return "a setting"
}
