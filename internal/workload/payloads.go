package workload

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
)

// The names of the payloads that every workload has.
const (
	All    = "all"
	Single = "single"
)

// payloadSpec is one entry of a workload file's payloads. With none of First, Key and Single it is the whole.
type payloadSpec struct {
	Name   string  `yaml:"name"`
	First  *int    `yaml:"first"`
	Key    *string `yaml:"key"`
	Single bool    `yaml:"single"`
}

func (s payloadSpec) name() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.First != nil:
		return strconv.Itoa(*s.First)
	case s.Key != nil:
		return "key " + *s.Key
	case s.Single:
		return Single
	default:
		return All
	}
}

// specNamed reads a name from --records or a scenario.
func specNamed(name string, named []payloadSpec) (payloadSpec, error) {
	names := []string{All, Single, "a count"}
	for _, spec := range named {
		if spec.name() == name {
			return spec, nil
		}
		if spec.Name != "" {
			names = append(names, spec.Name)
		}
	}
	if count, err := strconv.Atoi(name); err == nil && count >= 0 {
		return payloadSpec{First: &count}, nil
	}
	if name != All && name != Single {
		return payloadSpec{}, fmt.Errorf("%q isn't a payload; choose from %s", name, strings.Join(names, ", "))
	}
	return payloadSpec{Single: name == Single}, nil
}

func (l *loader) mostRecordsAsked() int {
	most := 0
	specs := slices.Clone(l.Payloads)
	for _, name := range l.options.Records {
		if spec, err := specNamed(name, l.Payloads); err == nil {
			specs = append(specs, spec)
		}
	}
	for _, spec := range specs {
		if spec.First != nil {
			most = max(most, *spec.First)
		}
	}
	return most
}

func (l *loader) cutPayloads() error {
	w := l.w
	w.named = l.Payloads
	for _, spec := range l.Payloads {
		payload, err := w.cut(spec)
		if err == nil && slices.ContainsFunc(w.Payloads, func(p Payload) bool { return p.Name == payload.Name }) {
			err = fmt.Errorf("two are named %q; rename one", payload.Name)
		}
		if err != nil {
			return l.errorAt(err, "payloads")
		}
		w.Payloads = append(w.Payloads, payload)
	}
	if len(w.Payloads) == 0 {
		whole, err := w.Payload(All)
		if w.Payloads = append(w.Payloads, whole); err != nil {
			return err
		}
	}
	if err := l.locate(w.CheckScenarios()); err != nil || len(l.options.Records) == 0 {
		return err
	}
	w.Payloads = nil
	for _, name := range l.options.Records {
		payload, err := w.Payload(name)
		if err != nil {
			return badinput.Errorf("--records: %v", err)
		}
		if !slices.ContainsFunc(w.Payloads, func(p Payload) bool { return p.Name == payload.Name }) {
			w.Payloads = append(w.Payloads, payload)
		}
	}
	return nil
}

// Payload cuts the payload of that name, whether or not it is among Payloads.
func (w *Workload) Payload(name string) (Payload, error) {
	if at := slices.IndexFunc(w.Endpoints, func(e results.Endpoint) bool { return e.Payload == name }); at >= 0 {
		return w.Served[at], nil
	}
	spec, err := specNamed(name, w.named)
	if err != nil {
		return Payload{}, err
	}
	return w.cut(spec)
}

func (w *Workload) cut(spec payloadSpec) (Payload, error) {
	p := Payload{Name: spec.name(), Message: w.Root, Direction: results.Reply, Values: []schema.Value{w.Data}, Records: len(w.Records), Operation: "list"}
	paging := w.Service.Paging
	switch {
	case spec.Single && (spec.First != nil || spec.Key != nil), spec.First != nil && spec.Key != nil:
		return p, errors.New("an entry has more than one of first, key and single; keep one")
	case spec.Single && len(w.Records) == 0:
		return p, errors.New("the data has 0 records, so there is no single one; give a sample that has some")
	case spec.Single:
		return w.gets(p, w.Records, w.Keys()), nil
	case spec.Key != nil:
		i := slices.Index(w.Keys(), *spec.Key)
		if i < 0 {
			return p, fmt.Errorf("no record has the key %q; use a record's id, or its position from 0", *spec.Key)
		}
		return w.gets(p, w.Records[i:i+1], w.Keys()[i:i+1]), nil
	case spec.First != nil && len(w.List) == 0 && *spec.First != 1:
		return p, fmt.Errorf("%d records were asked for, but the data has no list, so it is 1 record; choose a list with --list, or give an array of records", *spec.First)
	case spec.First != nil && (*spec.First < 0 || *spec.First > len(w.Records)):
		return p, fmt.Errorf("%d records were asked for, but the data has %d; ask for fewer or give more, since repeated records would flatter compression", *spec.First, len(w.Records))
	case spec.First != nil:
		p.Records, p.Values = *spec.First, []schema.Value{w.Page(w.Records[:*spec.First])}
	case paging.DefaultLimit == 0:
		p.Paths = []string{w.Service.Routes.List}
		return p, nil
	}
	p.Paths = []string{w.Service.Routes.List + "?" + url.Values{paging.Start: {"0"}, paging.Limit: {strconv.Itoa(p.Records)}}.Encode()}
	return p, nil
}

func (w *Workload) gets(p Payload, records []schema.Value, keys []string) Payload {
	p.Message, p.Values, p.Keys, p.Records, p.Operation = w.Record, records, keys, 1, "get"
	for _, key := range keys {
		p.Paths = append(p.Paths, strings.Replace(w.Service.Routes.Get, "{id}", url.PathEscape(key), 1))
	}
	return p
}

// Describe returns what a results file says about the workload.
func (w *Workload) Describe() results.Workload {
	described := results.Workload{
		Name: w.Name, Message: string(w.Root.Desc.FullName()), Records: len(w.Records), Synthetic: w.Synthetic, Inferred: w.Inferred,
		Proto: w.Schema.Source.Text, FBS: w.Schema.FBS(w.Root), Suggestions: w.Suggestions,
	}
	if w.Root.Shape == schema.Wrapper && len(w.List) == 1 && !w.Inferred {
		described.Message = string(w.Record.Desc.FullName()) // the user's own name, not our wrapper's
	}
	for _, p := range w.Payloads {
		described.Payloads = append(described.Payloads, w.describePayload(p))
	}
	return described
}
