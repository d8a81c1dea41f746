// Package advice decides what a team should change. It runs nothing: from Today and the rows so far it
// proposes changes, works out what each set of them would bring, and chooses one set. It also names the
// set-ups that it wants measured whole before that choice stands.
package advice

import (
	"slices"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// Today is what a team runs now, and what it could run instead.
type Today struct {
	Terms
	// Unmeasured is the share of the traffic that Endpoints leave out.
	Unmeasured float64
	// Endpoints has the heaviest first. An input that isn't an API has one.
	Endpoints []Endpoint

	Format string
	Server End
	// App is the hop that builds a reply. Compressing is the one where compression is set, and Offers are the
	// codings to weigh there.
	App, Compressing *stack.Hop
	Offers           []results.Coding
	Clients          []Client

	// Formats are the others that were asked about.
	Formats []string
	// Holes name the cheaper steps that can't be weighed. Without them, no migration can be judged.
	Holes []string
	// StandIns are sentences on what is measured in place of something that the team runs. With any, every
	// figure is an estimate.
	StandIns []string

	Link link.Network
	TLS  bool
}

// Terms say what a gain is worth.
type Terms struct {
	// Goal is results.GoalWait or results.GoalCost, and empty where both count.
	Goal string
	// Traffic is in requests a second, and Margin is the fraction by which a change must win.
	Traffic, Margin float64
	// PriceCPU is in dollars a core-hour, and PriceEgress in dollars a gigabyte sent.
	PriceCPU, PriceEgress float64
}

// Codings returns every coding that a body could travel in, today or after a change.
func (t *Today) Codings() []results.Coding {
	codings := slices.Clone(t.Offers)
	for _, e := range t.Endpoints {
		codings = append(codings, e.Coding)
	}
	return lists.Unique(append(codings, usualGzip))
}

// Endpoint is one reply, or one request body.
type Endpoint struct {
	results.Endpoint
	// Coding is what a client that asks for everything gets today. SentBytes is the mean of the samples as
	// they travelled in it, or 0 where that isn't known.
	Coding    results.Coding
	SentBytes float64
	// AsSent is true where the recorded text differs from minified JSON. Spaced and Escaped say how.
	AsSent, Spaced, Escaped bool
	// Cacheable is true for the reply to a GET.
	Cacheable bool
	// Message is its type, and Messages counts the types that a schema needs for it.
	Message  string
	Messages int
	// Values counts its samples, and Records what the list in one holds.
	Values, Records int
}

func (e *Endpoint) uploads() bool { return e.Direction == results.Request }

// End is the server or a client, with the libraries that keep every value of the data.
type End struct {
	Language string
	// Library is today's. Libraries has each format's usual one first.
	Library   string
	Libraries []Library
	// Uploads lists the compressions that it can apply to a request's body, or undo in one.
	Uploads []string
	GRPC    bool
	// Unknown names the real thing where this end only stands in for it, so that its libraries say nothing of
	// the team's.
	Unknown string
}

// Library is one that an end could use.
type Library struct {
	Name, Format string
	Traits       []string
	// Named is true where the user asked for it, so that it is weighed however slow it is.
	Named bool
	// Caveat, where set, says that it stands in for the library that apps ship. That one takes EncodeFactor
	// and DecodeFactor times as long.
	Caveat                     string
	EncodeFactor, DecodeFactor float64
}

func (e *End) find(name string) Library {
	library, _ := lists.First(e.Libraries, func(l Library) bool { return l.Name == name })
	return library
}

// Client is one kind of caller.
type Client struct {
	End
	Kind *stack.Client
	// Share is its part of the calls, from 0 to 1.
	Share float64
	// Asks lists the compressions that it asks for today.
	Asks []string
	// CacheOff is true where it was recorded with its cache turned off.
	CacheOff bool
}

// Case is one payload, sent to or from one language's client with one set-up.
type Case struct {
	Payload, Client string
	results.Setup
}

// call is one endpoint as one client calls it.
type call struct {
	*Endpoint
	client *Client
}

// calls lists them endpoint by endpoint.
func (t *Today) calls() (calls []call) {
	for i := range t.Endpoints {
		for j := range t.Clients {
			calls = append(calls, call{&t.Endpoints[i], &t.Clients[j]})
		}
	}
	return calls
}
