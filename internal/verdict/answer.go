package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

var formatNames = map[string]string{
	"json": "JSON", "protojson": "ProtoJSON", "protobuf": "Protobuf", "flatbuffers": "FlatBuffers", "cbor": "CBOR", "msgpack": "MessagePack",
}

func formatName(format string) string { return cmp.Or(formatNames[format], format) }

// text is the answer: what to do, and then whether to migrate.
func (d *decision) text() string {
	c := d.advised
	var actions []string
	switch c.effort {
	case movingToGRPC:
		actions = append(actions, "move"+d.scope()+" to gRPC")
	case migrating:
		actions = append(actions, "migrate"+d.scope()+" to "+formatName(c.Format))
	case switching:
		actions = append(actions, "switch to "+d.newLibraries(c))
	}
	if change := d.codingChange(c); change != "" {
		actions = append(actions, change)
	}
	if c.effort == switching {
		slices.Reverse(actions) // the compression is the smaller step
	}
	text := sentence(cmp.Or(strings.Join(actions, ", and "), "stay as you are"))
	switch {
	case c.effort >= migrating:
		return strings.Join(append([]string{text}, d.clientsThatStay()...), " ")
	case len(d.holes) > 0:
		return text + " " + cantJudge(d.holes)
	case d.all[len(d.all)-1].effort < migrating:
		return text + " No other format was measured."
	}
	return text + " Don't migrate."
}

func cantJudge(holes []string) string {
	return fmt.Sprintf("A migration can't be judged, since %s wasn't measured.", strings.Join(holes, " or "))
}

// scope says how many of an API's endpoints take the whole advice.
func (d *decision) scope() string {
	if len(d.endpoints) == 1 {
		return ""
	}
	return " " + units.Plural(len(d.changed(d.advised.effort)), "endpoint")
}

// changed names the endpoints of which the advice asks at least that effort.
func (d *decision) changed(least effort) (names []string) {
	for i, endpoint := range d.endpoints {
		if d.effortAt(i) >= least && !slices.Contains(names, endpoint.Name) {
			names = append(names, endpoint.Name)
		}
	}
	return names
}

func (d *decision) clientsThatStay() (sentences []string) {
	for j, client := range d.Clients {
		if d.outcomeOf(d.advised, everyone, j).Format != d.advised.Format {
			sentences = append(sentences, fmt.Sprintf("Keep the %s client on %s.", client.Name, formatName(d.Format)))
		}
	}
	return sentences
}

func (d *decision) codingChange(c *candidate) string {
	from, to := d.today.Coding, c.Coding
	switch {
	case !d.recodes(c):
		return ""
	case to.Compression == uncompressed:
		return "turn off compression"
	case from.Compression == uncompressed:
		return "turn on " + d.codingName(to)
	case from.Compression != to.Compression:
		return fmt.Sprintf("change from %s to %s", from.Compression, d.codingName(to))
	case from.Level != to.Level:
		return fmt.Sprintf("set %s to level %d", to.Compression, to.Level)
	}
	return "turn on " + to.Compression + " for every endpoint"
}

// recodes reports whether a candidate changes any body's compression or level.
func (d *decision) recodes(c *candidate) bool {
	return !slices.EqualFunc(slices.Concat(c.parts...), slices.Concat(d.today.parts...), func(a, b estimate) bool {
		return a.Compression == b.Compression && a.Level == b.Level
	})
}

// codingName shows the level only where several were weighed.
func (d *decision) codingName(coding results.Coding) string {
	if slices.ContainsFunc(d.all, func(c *candidate) bool { return c.Compression == coding.Compression && c.Level != coding.Level }) {
		return fmt.Sprintf("%s level %d", coding.Compression, coding.Level)
	}
	return coding.Compression
}

// newLibraries names the libraries that a candidate brings in, with their ends.
func (d *decision) newLibraries(c *candidate) string {
	var names []string
	if c.ServerLibrary != d.ServerLibrary {
		names = append(names, c.ServerLibrary+" in the server")
	}
	if c.Compressor != d.Compressor {
		names = append(names, cmp.Or(c.Compressor, "the standard")+" "+c.Compression+" in the server")
	}
	for j, client := range d.Clients {
		library := d.outcomeOf(c, everyone, j).ClientLibrary
		switch {
		case library == client.Library:
		case len(d.Clients) > 1:
			names = append(names, fmt.Sprintf("%s in the %s client", library, client.Name))
		case len(names) == 1 && library == c.ServerLibrary:
			return library + " at both ends"
		default:
			names = append(names, library+" in the client")
		}
	}
	return list(names)
}

// name calls a candidate by its largest change, with its compression where that isn't the other's.
func (d *decision) name(c, other *candidate) string {
	var name string
	switch c.effort {
	case staying:
		return "today's set-up"
	case compressing:
		return strings.Replace(d.codingName(c.Coding), uncompressed, "no compression", 1)
	case switching:
		name = d.newLibraries(c)
	case migrating:
		name = formatName(c.Format)
	case movingToGRPC:
		name = "gRPC"
	}
	switch {
	case c.Compression == other.Compression && c.Level == other.Level:
		return name
	case c.Compression == uncompressed:
		return name + " with no compression"
	}
	return name + " with " + d.codingName(c.Coding)
}

func (d *decision) label() string {
	switch c := d.advised; {
	case c.effort == staying:
		return "advised"
	case c.effort != switching:
		return "with " + strings.Replace(d.name(c, d.today), " with ", " and ", 1)
	case d.recodes(c):
		return "with new libraries and " + c.Compression
	}
	return "with new libraries"
}

// work says what the change takes.
func (d *decision) work() string {
	c := d.advised
	var clients []string
	for j, client := range d.Clients {
		if d.outcomeOf(c, everyone, j).ClientLibrary != client.Library {
			clients = append(clients, "the "+client.Name+" client")
		}
	}
	uploads := slices.ContainsFunc(slices.Concat(c.parts...), func(part estimate) bool {
		return part.row.Direction == results.Request && part.Coding != d.evidence.today(part.Payload, results.Client{}).Coding
	})
	endpoints := units.Plural(len(d.changed(max(c.effort, compressing))), "endpoint")
	switch {
	case c.effort == staying:
		return "None."
	case c.effort == compressing && uploads:
		return "Clients compress what they upload, and the server undoes it. It touches " + endpoints + ", and needs no schema."
	case c.effort == compressing:
		return "One setting in the server, which touches " + endpoints + ". Clients negotiate compression by themselves."
	case c.effort == switching:
		return fmt.Sprintf("Put %s, for %s. The format stays, so each end can change alone.", d.newLibraries(c), endpoints)
	}
	messages := 0
	for i, endpoint := range d.endpoints {
		if d.effortAt(i) >= migrating {
			messages += d.Messages[endpoint.Payload]
		}
	}
	return fmt.Sprintf("%s change: %s, and a schema of %s to keep from then on.",
		strings.TrimSuffix(sentence(list(append([]string{"the server"}, clients...))), "."), endpoints, units.Plural(messages, "message"))
}

// confidence says what was measured, and whether rules a little looser or stricter would answer otherwise.
func (d *decision) confidence() string {
	const leeway = 1.33
	text := "The call is clear: it holds if a change must gain a third more, or a third less, to be worth its work."
	if d.noisy() {
		text = "The machine was noisy, so confirm the answer on an idle one."
	}
	for _, strictness := range []float64{leeway, 1 / leeway} {
		other := d.rules
		if other.strictness = strictness; other.choose(d.allowed).effort != d.advised.effort {
			text = fmt.Sprintf("It is a close call with %s, so confirm it with --thorough.", d.name(other.choose(d.allowed), d.advised))
		}
	}
	var whole, modelled int
	for i := range d.endpoints {
		if d.outcomeOf(d.today, i, everyone).Estimated || d.outcomeOf(d.advised, i, everyone).Estimated {
			modelled++
		} else {
			whole++
		}
	}
	switch {
	case whole == 0:
		return text + " Part of each figure is estimated; see the caveats."
	case modelled > 0:
		return text + fmt.Sprintf(" The heaviest %d of the %d replies and uploads were measured end to end, and the rest are estimated from their sizes.", whole, whole+modelled)
	case d.advised == d.today:
		return text + " Today's set-up and its closest rivals were measured, over the network and under load."
	}
	return text + " Both set-ups were measured, over the network and under load."
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
