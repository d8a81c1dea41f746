package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input/api"
	"whichwire/internal/input/infer"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
)

// fromAPI makes one workload of all the endpoints, so that each language compiles once.
func (l *loader) fromAPI(a *api.API) (*Workload, error) {
	offered, err := l.weigh(a)
	if err != nil {
		return nil, err
	}
	parts, err := l.readParts(a)
	if err != nil {
		return nil, err
	}
	if l.Proto == "" {
		err = l.inferMessages(parts, a)
	} else {
		err = l.findMessages(parts, a)
	}
	if err != nil {
		return nil, err
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return p.message == nil || !l.bindPart(p, a) })
	if len(parts) == 0 {
		return nil, badinput.Errorf("%s: no endpoint can be measured: %s", l.Name, a.Warnings[len(a.Warnings)-1].Message)
	}
	w := l.w
	w.Root, w.Data, w.Synthetic = parts[0].message, parts[0].values[0], !slices.ContainsFunc(parts, func(p *part) bool { return !p.bodies.Synthetic })
	if w.Inferred && !parts[0].bodies.Synthetic {
		w.Suggestions = infer.Suggest(w.Schema, w.Root, w.Data)
	}
	l.describeTraffic(parts, offered)
	l.warnOfHosts(a)
	l.warnOfParts(parts)
	l.warnOfGuesses(parts)
	w.Warnings, w.LeftOut = append(w.Warnings, a.Warnings...), a.LeftOut
	payloads := func() error { return l.serveParts(parts) }
	if err := run(l.findRecords, l.learn, l.choosePeeks, l.shapeService, payloads, l.checkObjects); err != nil {
		return nil, err
	}
	w.Warnings = foldWarnings(w.Warnings)
	return w, nil
}

// readParts returns the parts that the user has asked for and that have a sample, the heaviest first.
func (l *loader) readParts(a *api.API) ([]*part, error) {
	if len(l.Fill) > 0 {
		return nil, l.errorAt(fmt.Errorf("it changes one payload, but %s is an API; leave it out", l.Name), "fill")
	}
	if err := l.chooseEndpoints(a); err != nil {
		return nil, err
	}
	if len(a.Endpoints) > api.MaxEndpoints {
		return nil, badinput.Errorf("%s: it has %d endpoints, and the limit is %d; choose some with --host or --endpoint", l.Name, len(a.Endpoints), api.MaxEndpoints)
	}
	parts := l.parts(a)
	if len(parts) == 0 && len(a.Endpoints) > 0 && l.options.Direction != "" {
		return nil, badinput.Errorf("--direction: these endpoints have no JSON %s; leave the flag out", l.options.Direction)
	}
	if err := l.observeAll(slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.bodies.Unjudged != "" })); err != nil {
		return nil, err
	}
	for _, p := range parts {
		a.LeaveOut(api.InvalidBodies, p.invalid)
		if p.bodies.Unjudged != "" {
			l.w.Unjudged = append(l.w.Unjudged, l.describePart(p))
			a.Warnings = append(a.Warnings, results.Warning{Code: api.EndpointLeftOut, Message: p.payloadName() + " can't be judged: " + p.bodies.Unjudged})
		} else if len(p.samples) == 0 {
			a.Fail(p.payloadName(), "every body is cut off or isn't valid JSON")
		}
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return len(p.samples) == 0 })
	if len(parts) == 0 && len(l.w.Unjudged) > 0 {
		return nil, badinput.Errorf("%s: no endpoint can be measured: %s", l.Name, a.Warnings[len(a.Warnings)-1].Message)
	}
	if len(parts) == 0 {
		return nil, nothingToMeasure(l.Name, a)
	}
	if l.Unwrap != "" && !l.unwrapped.Load() {
		return nil, l.errorAt(fmt.Errorf("no body has %q; name a key of their outermost objects, or a dotted path", l.Unwrap), "unwrap")
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.weighedBytes(), a.weighedBytes()) })
	pickAll(parts)
	return parts, nil
}

func nothingToMeasure(name string, a *api.API) error {
	var counts []string
	for _, left := range a.LeftOut {
		counts = append(counts, fmt.Sprintf("%s: %d", left.Reason, left.Count))
	}
	found := "it is empty"
	if len(counts) > 0 {
		found = strings.Join(counts, "; ")
	}
	remedy := cmp.Or(a.Remedy, "give a capture, an OpenAPI document, or .json, .ndjson or .csv files")
	return badinput.Errorf("%s: there are no JSON bodies to measure (%s); %s", name, found, remedy)
}

func (l *loader) inferMessages(parts []*part, a *api.API) error {
	if err := l.refuseMessage(); err != nil {
		return err
	}
	if name := l.options.Names.Root; name != "" && len(parts) > 1 {
		return badinput.Errorf("--name: %s is an API, whose messages are named after its endpoints; leave it out, and name the --package", l.Name)
	} else if name != "" {
		parts[0].observed.Name = name
	}
	if extended, err := l.extendKeptAPI(parts); extended || err != nil {
		return err
	}
	var observed []*infer.Samples
	for _, p := range parts {
		observed = append(observed, p.observed)
	}
	source, err := schema.Compile(l.Name, "schema.proto", infer.ProtoOfAll(observed, l.options.Names.Package), nil)
	if err != nil {
		return fmt.Errorf("the schema inferred for %s doesn't compile: %s", l.Name, err.Error())
	}
	l.w.Inferred = true
	names := map[*part]protoreflect.FullName{}
	for _, p := range parts {
		if p.observed.Message == "" {
			a.Fail(p.payloadName(), fmt.Sprintf("it would take the schema past its limit of %d fields; choose fewer with --endpoint", schema.MaxTotalFields))
		} else {
			names[p] = source.File.Package().Append(protoreflect.Name(p.observed.Message))
		}
	}
	return l.modelParts(source, parts, names)
}

// modelParts builds the schema, and gives each part that has a name its message.
func (l *loader) modelParts(source *schema.Source, parts []*part, names map[*part]protoreflect.FullName) (err error) {
	var roots []protoreflect.MessageDescriptor
	for _, p := range parts {
		if found, err := source.Types.FindMessageByName(names[p]); err == nil {
			roots = append(roots, found.Descriptor())
		}
	}
	if len(roots) == 0 {
		return nil
	}
	if err := l.model(source, roots[0], roots[1:]...); err != nil {
		return err
	}
	for _, p := range parts {
		p.message = l.w.Schema.Find(names[p])
	}
	return nil
}

// bindPart reports whether the part's samples fit its message.
func (l *loader) bindPart(p *part, a *api.API) bool {
	for _, s := range p.picked {
		doc := l.parseBody(s.content)
		value, err := l.bind(doc, p.message, &doc.Root)
		if err != nil { // its text would quote the body
			a.Fail(p.payloadName(), fmt.Sprintf("a body doesn't fit %s", p.message.Desc.Name()))
			return false
		}
		p.values = append(p.values, value)
		if p.bodies.Sent != nil && !l.unwrapped.Load() {
			p.sent = append(p.sent, p.bodies.Sent[s.at])
		}
	}
	return true
}

// serveParts makes a payload of each part, unless the user cuts their own from a single one.
func (l *loader) serveParts(parts []*part) error {
	w := l.w
	if len(l.options.Records)+len(l.Payloads) > 0 {
		if len(parts) > 1 {
			key := "payloads"
			if len(l.options.Records) > 0 {
				key = "records"
			}
			return l.errorAt(fmt.Errorf("it cuts up one payload, but %s has %d; pick one with --endpoint and --direction", l.Name, len(parts)), key)
		}
		l.options.Direction = parts[0].direction
		return run(l.cutPayloads, l.direct)
	}
	total := 0.0
	for _, e := range endpointsOf(parts) {
		total += e.Weight
	}
	for _, p := range parts {
		e := p.endpoint
		w.Payloads = append(w.Payloads, w.Serve(Payload{
			Name: p.payloadName(), Message: p.message, Direction: p.direction, Values: p.values,
			Records: countRecords(p.message, p.values[0]), Method: e.Method, Route: e.Route,
			Recorded: targetsOf(e), Sent: p.sent,
		}))
		described := l.describePart(p)
		described.Payload, described.Weight = p.payloadName(), e.Weight/total
		w.Endpoints = append(w.Endpoints, described)
		for _, value := range p.values {
			if w.Peeks[p.message] != nil {
				break
			}
			if path := firstScalar(p.message, value); path != nil {
				w.Peeks[p.message] = path
			}
		}
	}
	return l.locate(w.CheckScenarios())
}

func countRecords(m *schema.Message, v schema.Value) int {
	if list := heaviestList(m, v); len(list) > 0 {
		return len(list.Get(v).Items())
	}
	return 1
}
