// Package workload turns the user's files into the one thing that every stage measures: a schema,
// its data, the payloads cut from that data, and the service's routes, rules and scenarios.
package workload

import (
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/input/api"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/lists"
	"whichwire/runners/go/server/contract"
)

// Workload is read-only once loaded.
type Workload struct {
	Name   string
	Schema *schema.Schema
	// Root is the type of Data, which is the whole payload.
	Root *schema.Message
	Data schema.Value

	// Unwrap is the key under which Data lay in the sample, or empty.
	Unwrap string

	// List leads from Root, through singular fields, to the list. It is empty where there is none.
	List schema.Path
	// Record is the type of Records. With no list it is Root, and Data is the only record. For a list
	// of scalars it is a Wrapper around one element.
	Record  *schema.Message
	Records []schema.Value
	// KeyField is the record's id field, or nil where records are known by their position from 0.
	KeyField *schema.Field

	// Extra holds further types that programs must handle whole, such as a mapped gRPC method's request.
	Extra []*schema.Message

	// Payloads is never empty. The first is the headline payload.
	Payloads []Payload
	// Served are the payloads that a server knows by their position here, since no list or get returns
	// them: an API's endpoints, and uploads.
	Served []Payload
	// Endpoints describes an API, the heaviest first, and is empty for any other input. Each names one
	// of Payloads, in the same order.
	Endpoints []results.Endpoint
	LeftOut   []results.LeftOut
	// Unjudged are the endpoints that the samples can't stand for. They have no payload.
	Unjudged []results.Endpoint
	// Calls are all that were recorded or made, failed ones too, with Options.KeepsCalls. They must reach no output.
	Calls []api.Call
	// Observed is empty unless calls were recorded or made.
	Observed api.Observed
	// Unmeasured is the share of the server's calls that Endpoints leave out, from 0 to 1. Calls that a
	// cache answered, and those to other hosts, aren't the server's.
	Unmeasured float64
	// Objects is what the workload file says that a server holds, or empty.
	Objects string
	// Peeks holds, for each of Messages, the path to the scalar that peek reads; see schema.Path.First.
	// A path never passes through a map, and is missing where the message reaches no scalar.
	Peeks map[*schema.Message]schema.Path

	Service   Service
	Scenarios []Scenario

	// Adapters are the folders of the user's own libraries that the workload file names.
	Adapters []string

	named []payloadSpec

	// Evolution is nil unless the data extended a kept schema.
	Evolution *Evolution

	Synthetic   bool
	Inferred    bool
	Suggestions []string
	Warnings    []results.Warning
}

// Messages returns the types that a runner must handle as a whole payload, each once and Root first.
// It doesn't depend on the payloads asked for, so one build serves them all.
func (w *Workload) Messages() []*schema.Message {
	return lists.Unique(append([]*schema.Message{w.Root, w.Record}, w.Extra...))
}

// EachElement calls visit for each value in the data and the payloads, at any depth: a singular field's
// unless it holds nothing, a list's items, and a map's values.
func (w *Workload) EachElement(visit func(f *schema.Field, v schema.Value)) {
	eachElement(w.Root, w.Data, visit)
	for _, payload := range slices.Concat(w.Payloads, w.Served) {
		for _, v := range payload.Values {
			eachElement(payload.Message, v, visit)
		}
	}
}

func eachElement(m *schema.Message, v schema.Value, visit func(*schema.Field, schema.Value)) {
	m.Walk(v, func(_ *schema.Message, f *schema.Field, content schema.Value) bool {
		if f.Singular() {
			visit(f, content)
			return true
		}
		for i, item := range content.Items() {
			if f.List || i%2 == 1 {
				visit(f, item)
			}
		}
		return true
	})
}

// Page returns the whole payload with its list replaced by the given records.
func (w *Workload) Page(records []schema.Value) schema.Value {
	if len(w.List) == 0 {
		return w.Data
	}
	if w.List.Last().Message == nil {
		elements := make([]schema.Value, len(records))
		for i, record := range records {
			elements[i] = record.Get(w.Record.Fields[0])
		}
		records = elements
	}
	return w.List.Replace(w.Root, w.Data, schema.Items(records))
}

// Payload is one message to measure, or for single records a set of them to rotate through.
type Payload struct {
	Name    string
	Message *schema.Message // one of the workload's Messages
	// Direction is results.Reply or results.Request.
	Direction string
	Values    []schema.Value
	// Records is the number of records in each of Values.
	Records int
	// Operation is the call that carries the payload: "list", "get", or for a request "accept".
	Operation string
	// Keys holds the key of each of Values, for a get.
	Keys []string
	// Paths holds the HTTP path and query that carries each of Values.
	Paths []string
	// Method and Route are the user's own for an endpoint, such as GET and /orders/{id}.
	Method, Route string
	// Recorded holds paths and queries at which a capture called the endpoint. Their ids and values must
	// reach no output.
	Recorded []string
	// Sent has each of Values as a capture or a URL shows it being sent. It is nil for a saved file, whose
	// white space isn't the server's.
	Sent []api.Sent
}

// SentTexts returns the text of each of Sent.
func (p Payload) SentTexts() [][]byte {
	texts := make([][]byte, len(p.Sent))
	for i, sent := range p.Sent {
		texts[i] = sent.Text
	}
	return texts
}

// PrivateSegments returns what must be hidden where the payload's first path is shown.
func (p Payload) PrivateSegments() []string {
	if len(p.Recorded) == 0 {
		return p.Keys[:min(1, len(p.Keys))]
	}
	public := strings.Split(p.Route, "/")
	segments := strings.FieldsFunc(p.Recorded[0], func(r rune) bool { return r == '/' || r == '?' })
	return slices.DeleteFunc(segments, func(segment string) bool { return slices.Contains(public, segment) })
}

// Serve adds a payload to Served, and returns it with the operation and paths that carry it.
func (w *Workload) Serve(p Payload) Payload {
	base := contract.PayloadsPath + "/" + strconv.Itoa(len(w.Served))
	p.Operation, p.Keys, p.Paths = contract.Get, nil, make([]string, len(p.Values))
	for i := range p.Paths {
		if p.Paths[i] = base + "/" + strconv.Itoa(i); p.Direction == results.Request {
			p.Operation, p.Paths[i] = contract.Accept, base
		}
	}
	w.Served = append(w.Served, p)
	return p
}
