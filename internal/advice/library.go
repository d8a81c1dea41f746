package advice

import (
	"cmp"
	"fmt"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

const serverLibrarySlot = "server library"

func clientLibrarySlot(place int) string { return fmt.Sprint("client library ", place) }

// switchLibraries proposes a faster library of today's format for each end. The ends can switch alone.
func switchLibraries(l *ledger) (changes []*change) {
	for _, library := range l.replacements(&l.Server) {
		c := switchTo(library, &l.Server, l.App.Title, stepsIn(l.App, switchingTo(library)))
		c.slots, c.where = []string{serverLibrarySlot}, l.App.Name
		c.apply = func(_ call, s settings) settings {
			s.ServerLibrary = library.Name
			return s
		}
		changes = append(changes, c)
	}
	for i := range l.Clients {
		client := &l.Clients[i]
		for _, library := range l.replacements(&client.End) {
			c := switchTo(library, &client.End, "the "+client.Kind.Name+" client", client.Kind.Steps(switchingTo(library)))
			c.slots, c.where = []string{clientLibrarySlot(i)}, client.Kind.Name
			c.apply = func(call call, s settings) settings {
				if call.client == client {
					s.ClientLibrary = library.Name
				}
				return s
			}
			changes = append(changes, c)
		}
	}
	return changes
}

func (l *ledger) replacements(end *End) []Library {
	if end.Unknown != "" {
		return nil
	}
	return l.contenders(end, l.Format)
}

func switchingTo(library Library) stack.Change {
	return stack.Change{Kind: results.SwitchLibrary, Library: library.Name}
}

func switchTo(library Library, end *End, place string, steps []results.Step) *change {
	return &change{
		kind: results.SwitchLibrary, effort: aLibrary, topic: "a faster library in " + place,
		action: "switch to " + library.Name, text: sentence(fmt.Sprintf("in %s, switch from %s to %s", place, end.Library, library.Name)),
		work: "a library", risks: risksOf(library, end), steps: whatever(steps),
	}
}

// tie is how far behind the fastest a library may be, and still be taken for being safer or more usual. It is
// half the usual margin, so that a tie hides no gain that counts.
const tie = DefaultMargin / 2

// contenders returns the libraries of a format, other than today's, that an end is weighed with: the fastest
// at the work that it does, and any that the user named. Until they are timed, the usual one counts as fastest.
func (l *ledger) contenders(end *End, format string) []Library {
	libraries := lists.Keep(end.Libraries, func(library Library) bool { return library.Format == format && library.Name != end.Library })
	if len(libraries) == 0 {
		return nil
	}
	timeOf := func(library Library) float64 {
		return l.benchMS[job{end.Language, library.Name, l.operation(end, &l.Endpoints[0])}][l.Endpoints[0].Payload]
	}
	fastest := libraries[0]
	if timed := lists.Keep(libraries, func(library Library) bool { return timeOf(library) > 0 }); len(timed) > 0 {
		least := timeOf(slices.MinFunc(timed, func(a, b Library) int { return cmp.Compare(timeOf(a), timeOf(b)) }))
		tied := lists.Keep(timed, func(library Library) bool { return timeOf(library) <= (1+tie)*least })
		fastest = slices.MinFunc(tied, func(a, b Library) int { return len(risksOf(a, end)) - len(risksOf(b, end)) })
	}
	return append([]Library{fastest}, lists.Keep(libraries, func(library Library) bool { return library.Named && library.Name != fastest.Name })...)
}

// unsafeTraits words the traits that can hurt a program that doesn't expect them.
var unsafeTraits = map[string]string{
	"reuses-buffer":    "reuses its output buffer",
	"aliases-input":    "returns values that point into the input",
	"pins-input":       "keeps a whole message in memory for as long as one of its strings",
	"no-control-check": "accepts unescaped control characters",
	"no-utf8-check":    "accepts invalid UTF-8",
	"no-bounds-check":  "can crash or misread on a damaged message",
}

// risksOf words the unsafe traits of a library that today's lacks.
func risksOf(library Library, end *End) (risks []string) {
	today := end.find(end.Library)
	for _, trait := range library.Traits {
		if harm, unsafe := unsafeTraits[trait]; unsafe && !slices.Contains(today.Traits, trait) {
			risks = append(risks, library.Name+" "+harm+".")
		}
	}
	return risks
}
