package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/sys/badinput"
)

// Baseline is what the user says that they run today. Either part may be empty.
type Baseline struct {
	// Library may also name a format, and so each end's usual library for it.
	Library string
	Coding  results.Coding
}

// ParseBaseline reads LIBRARY[+COMPRESSION], or a compression alone.
func ParseBaseline(text string) (b Baseline, err error) {
	library, coding, compressed := strings.Cut(text, "+")
	if alone, err := ParseCoding(library); err == nil && !compressed {
		return Baseline{Coding: alone}, nil
	}
	if b.Library = strings.TrimSpace(library); coding != "" {
		if b.Coding, err = ParseCoding(coding); err != nil {
			return b, badinput.Errorf("--baseline: the compression %v", err)
		}
	}
	return b, nil
}

// findToday settles the question before any timing, so that a wrong name costs no wait.
func (x *run) findToday() error {
	q, server := &x.Question, abilities(x.server.Language)
	var err error
	if q.Format, err = x.todaysFormat(); err != nil {
		return err
	}
	q.Server, q.Framework, q.Network = x.server.Language.Name, server.Framework, x.Network.Networks[0].Name
	q.ServerLibrary, q.Objects, q.Direction = x.todaysLibrary(x.server.End), x.objects(), x.direction()
	// The filters narrow the alternatives. With no rows for what the user runs today there could be no advice.
	x.filters.Formats, x.filters.Libraries = x.filters.Formats.including(q.Format), x.filters.Libraries.including(q.ServerLibrary)
	for _, client := range x.stack.Clients {
		if client.Library = x.todaysLibrary(x.clientEnd(client.Name)); client.Library == "" {
			x.warn("client-left-out", fmt.Sprintf("The %s client has no %s library that can fetch, so it has no part in the advice.", client.Name, q.Format))
			continue
		}
		q.Clients, x.filters.Libraries = append(q.Clients, client), x.filters.Libraries.including(client.Library)
	}
	var shares float64
	for _, client := range q.Clients {
		shares += client.Share
	}
	for i := range q.Clients {
		q.Clients[i].Share /= shares
	}
	lead := append(slices.Clone(q.Clients), x.stack.Clients[0])[0]
	q.Client, q.ClientLibrary, q.Messages = lead.Name, lead.Library, x.countMessages()
	if err := x.findTodaysCodings(); err != nil {
		return err
	}
	q.Payload = x.headline.Name
	return nil
}

func (x *run) todaysFormat() (string, error) {
	name := x.Baseline.Library
	ends := append(x.endsOf(x.clientLanguages()), x.server.End)
	for _, end := range ends {
		if library, found := first(end.Libraries, func(l stage.Library) bool { return strings.EqualFold(l.Name, name) }); found {
			return library.Format, nil
		}
	}
	if f, isFormat := format.Named(strings.ToLower(name)); isFormat {
		return f.Name, nil
	}
	if known := libraryNames(ends...); name != "" && len(known) > 0 {
		return "", badinput.Errorf("--baseline: %q isn't a library of the server or the client; choose from %s", name, strings.Join(known, ", "))
	}
	return format.JSON, nil
}

// todaysLibrary is the baseline's where an end has it, and otherwise the end's usual one for that format.
func (x *run) todaysLibrary(end stage.End) string {
	named, _ := first(end.Libraries, func(l stage.Library) bool { return strings.EqualFold(l.Name, x.Baseline.Library) })
	usual, _ := first(end.Libraries, func(l stage.Library) bool { return l.Format == x.Question.Format })
	return cmp.Or(named.Name, usual.Name)
}

// findTodaysCodings takes the compression from --baseline, or else from the target or the capture.
func (x *run) findTodaysCodings() error {
	q, given := &x.Question, x.Baseline.Coding
	if x.stack.Target != nil && len(x.workload.Endpoints) < 2 {
		var err error
		if x.seen, err = x.probeTarget(); err != nil {
			return err
		}
		given = cmp.Or(given, x.seen)
	}
	today := x.measurable(cmp.Or(given, results.Uncompressed), x.direction())
	for i, endpoint := range x.workload.Endpoints {
		coding := results.Coding{Compression: endpoint.Compression}
		if endpoint.Direction == x.direction() {
			coding = cmp.Or(given, coding)
		}
		if coding = x.measurable(coding, endpoint.Direction); i == 0 {
			today, q.Codings = coding, map[string]results.Coding{}
		} else if coding != today {
			q.Codings[endpoint.Payload] = coding
		}
	}
	q.Compression, q.Level, q.Compressor = today.Compression, today.Level, today.Compressor
	if len(x.filters.Codings) == 0 {
		x.filters.Codings = x.filters.codings(abilities(x.server.Language).Codings)
	}
	x.filters.Codings = slices.Concat([]results.Coding{today}, slices.SortedFunc(maps.Values(q.Codings), byName), x.filters.Codings)
	return nil
}

func byName(a, b results.Coding) int { return strings.Compare(a.String(), b.String()) }

// measurable gives today's compression its level. Where the ends here can't do it, as when a proxy does
// the compressing, it returns the nearest that they can, and says so.
func (x *run) measurable(wanted results.Coding, direction string) results.Coding {
	codings := abilities(x.server.Language).Codings
	var why string
	for _, coding := range []results.Coding{wanted, {Compression: wanted.Compression}, {Compression: "gzip"}, results.Uncompressed} {
		coding = withLevel(coding, codings)
		_, known := compress.Named(coding.Compression)
		reason := serverLacks(x.server.Language, coding, direction)
		for _, client := range x.Question.Clients {
			reason = cmp.Or(reason, x.clientLacks(x.ends[client.Name].Language, coding, direction))
		}
		if known && reason == "" || coding.Compression == compress.None {
			if why != "" {
				x.warn("baseline-compression", fmt.Sprintf("You compress with %s today, but %s, so today is measured with %s.", wanted, why, coding))
			}
			return coding
		}
		why = cmp.Or(why, reason)
	}
	return results.Uncompressed
}

// countMessages counts the types that a schema needs for each payload.
func (x *run) countMessages() map[string]int {
	counts := map[string]int{}
	for _, payload := range x.workload.Payloads {
		seen := map[*schema.Message]bool{}
		var visit func(*schema.Message)
		visit = func(m *schema.Message) {
			if m == nil || m.WellKnown || seen[m] {
				return
			}
			seen[m] = true
			for _, field := range m.Fields {
				visit(field.Message)
			}
		}
		visit(payload.Message)
		counts[payload.Name] = len(seen)
	}
	return counts
}
