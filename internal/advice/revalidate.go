package advice

import (
	"fmt"
	"slices"

	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// revalidate proposes ETags where replies repeat, and a cache for each client that has none. A client gets a
// 304 only with both.
func revalidate(l *ledger) (changes []*change) {
	repeats := lists.Keep(l.Endpoints, func(e Endpoint) bool { return e.repeats() })
	if slices.ContainsFunc(repeats, func(e Endpoint) bool { return !e.ETag }) {
		changes = append(changes, l.sendETags())
	}
	for i := range l.Clients {
		if client := &l.Clients[i]; len(repeats) > 0 && !client.Kind.Caches {
			changes = append(changes, keepACache(client, i))
		}
	}
	return changes
}

// repeats reports whether a client is sent what it already has.
func (e *Endpoint) repeats() bool {
	return e.Cacheable && e.Unchanged != nil && *e.Unchanged > e.NotModified
}

func (t *Today) sendETags() *change {
	steps := stepsIn(t.App, stack.Change{Kind: results.Revalidate})
	return &change{
		kind: results.Revalidate, effort: aSetting, slots: []string{"etags"}, where: t.App.Name,
		topic: "sending ETags", action: "send ETags", text: sentence("in " + t.App.Title + ", send ETags, so that an unchanged reply is a 304 with no body"),
		work: workOf(steps), steps: whatever(steps),
		apply: func(c call, s settings) settings {
			// Where there are ETags already, a client that doesn't use them today won't start to.
			if !c.Cacheable || s.Validation == results.ETag {
				return s
			}
			s.Validation = results.ETag
			if s.keeps && c.repeats() {
				s.notModified = *c.Unchanged
			}
			return s
		},
	}
}

func keepACache(client *Client, place int) *change {
	action := "give " + client.Kind.Title + " a cache"
	return &change{
		kind: results.Revalidate, effort: aSetting, slots: []string{fmt.Sprint("cache ", place)}, where: client.Kind.Name,
		topic: "a cache in " + client.Kind.Title, action: action, text: sentence(action + ", so that it sends each reply's ETag back"),
		work: "a few lines in the client", steps: whatever(client.Kind.Steps(stack.Change{Kind: results.Revalidate})),
		apply: func(c call, s settings) settings {
			if c.client == client && c.repeats() && s.Validation == results.ETag {
				s.keeps, s.notModified = true, *c.Unchanged
			}
			return s
		},
	}
}
