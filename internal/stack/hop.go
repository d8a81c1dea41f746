// Package stack knows what teams run: the frameworks, proxies and CDNs that handle a reply, and the clients
// that ask for it. Each declares what it can do and how it is recognised, and owns its steps.
package stack

import (
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/results"
)

// Role is a hop's place on the way to the client.
type Role int

// The roles, from the application outwards.
const (
	Server Role = iota
	Proxy
	CDN
)

// Hop is whatever handles a reply.
type Hop struct {
	// Name is what flags and results call it, and Title what people do.
	Name, Title string
	Role        Role
	// Language names the built-in server that is measured for a Server. It is empty where Go's stands in.
	Language string
	// OwnCodec is true where that server is this very framework, so that its libraries' times hold.
	OwnCodec bool
	// Marks recognise it in a reply's headers. Any one will do.
	Marks []Mark
	// Compressors are what its steps can turn on, as its usual build has them.
	Compressors []Compressor
	// Withheld maps a library to why it is never advised here, such as a value that it would alter.
	Withheld map[string]string
	// Steps returns nil for a kind of change that can't be made in this hop.
	Steps func(Change) []results.Step
}

// Mark is a header whose value holds a text, in any case. An empty text matches any value.
type Mark struct{ Header, Text string }

// Compressor is one compression that a hop can offer.
type Compressor struct {
	Compression string
	// Library is results.Coding's Compressor.
	Library string
	// Levels are those worth weighing that the hop can be set to, its default first.
	Levels []int
}

// Change is what the steps of a hop or a client must bring about.
type Change struct {
	// Kind is one of the kinds of results.Change.
	Kind string
	// Upload is true where the change is to request bodies.
	Upload bool
	// Codings are what the hop offers afterwards, in order of preference. With any, gzip is among them.
	// With none, a compress change turns compression off. An upload has one.
	Codings []results.Coding
	// MinBytes is the least size of a body to compress.
	MinBytes int
	// Compresses is true where replies are compressed already, so that a step replaces what is there.
	Compresses bool
	// Spaced and Escaped say what a minify change removes: white space, and needless escapes.
	Spaced, Escaped bool
	// Library is the new one at this end. Format and MediaType are set for a migration, and for a compress
	// change that comes with one. A proxy takes several media types, with spaces between them.
	Library, Format, MediaType, Transport string
	// Message is the heaviest changed body's type in the user's schema.
	Message string
}

// Hops lists every hop. A language's first is the one that --server takes for it.
var Hops = []*Hop{
	&netHTTP, &express, &fastAPI, &asgi, &django,

	&spring, &aspNet, &swiftServer,

	&rails, &php, &other, &nginx, &caddy, &traefik,
	cloudflare, cloudFront, fastly, otherCDN,
}

// Find returns the hop of a role with that name, or the server of that language. It is nil where there is none.
func Find(role Role, name string) *Hop {
	for _, hop := range Hops {
		if hop.Role == role && (hop.Name == name || hop.OwnCodec && hop.Language == name) {
			return hop
		}
	}
	return nil
}

// Recognise returns the hop of a role that a reply's headers name, or nil.
func Recognise(role Role, reply http.Header) *Hop {
	for _, hop := range Hops {
		if hop.Role == role && slices.ContainsFunc(hop.Marks, func(mark Mark) bool { return mark.isIn(reply) }) {
			return hop
		}
	}
	return nil
}

func (m Mark) isIn(header http.Header) bool {
	return slices.ContainsFunc(header.Values(m.Header), func(value string) bool {
		return strings.Contains(strings.ToLower(value), strings.ToLower(m.Text))
	})
}
