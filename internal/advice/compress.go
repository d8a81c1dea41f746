package advice

import (
	"cmp"
	"fmt"
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/results/units"
	"whichwire/internal/stack"
	"whichwire/internal/sys/lists"
)

// thresholds are the least sizes to compress that are searched. Past the first, a body with its headers nears
// a second packet. Under the last, the coding's own frame and headers eat the gain.
var thresholds = []int{1000, 500, 250, 125}

// compressReplies proposes each coding that the hop offers, from each size that matters, and asking for gzip.
func compressReplies(l *ledger) (changes []*change) {
	replies := lists.Keep(l.Endpoints, func(e Endpoint) bool { return !e.uploads() })
	compressed := lists.Keep(replies, func(e Endpoint) bool { return e.Coding.Compression != compress.None })
	today := results.Uncompressed
	if len(compressed) > 0 {
		today = compressed[0].Coding
	}
	for _, offer := range l.offerLists() {
		for _, minBytes := range l.thresholdsThatMatter(replies, offer[0]) {
			changes = append(changes, l.compression(today, offer, minBytes))
		}
	}
	for i := range l.Clients {
		if client := &l.Clients[i]; len(replies) > 0 && !slices.Contains(client.Asks, gzip) {
			changes = append(changes, askForGzip(client, i))
		}
	}
	return changes
}

// offerLists pairs each coding that a client would take with the gzip that the others get.
func (t *Today) offerLists() (pairs [][2]results.Coding) {
	gzips := lists.Keep(t.Offers, isGzip)
	for _, coding := range t.Offers {
		takers := lists.Keep(t.Clients, func(c Client) bool { return slices.Contains(c.Asks, coding.Compression) })
		switch {
		case coding.Compression == gzip || coding.Compression == compress.None:
			pairs = append(pairs, [2]results.Coding{coding, results.Uncompressed})
		case len(takers) == 0:
		case len(takers) == len(t.Clients) || len(gzips) == 0:
			pairs = append(pairs, [2]results.Coding{coding, nearestToUsual(gzips)})
		default:
			for _, fallback := range gzips {
				pairs = append(pairs, [2]results.Coding{coding, fallback})
			}
		}
	}
	return pairs
}

func nearestToUsual(gzips []results.Coding) results.Coding {
	if len(gzips) == 0 {
		return usualGzip
	}
	distance := func(c results.Coding) int { return max(c.Level-usualGzip.Level, usualGzip.Level-c.Level) }
	return slices.MinFunc(gzips, func(a, b results.Coding) int { return cmp.Compare(distance(a), distance(b)) })
}

// thresholdsThatMatter leaves out each one that takes in no more bodies than the one before it.
func (l *ledger) thresholdsThatMatter(bodies []Endpoint, coding results.Coding) (kept []int) {
	if coding.Compression == compress.None {
		return []int{0}
	}
	before := 0
	for _, threshold := range thresholds {
		count := len(lists.Keep(bodies, func(e Endpoint) bool { return l.plainBytes(e.Payload) >= float64(threshold) }))
		if count > before {
			kept = append(kept, threshold)
		}
		before = count
	}
	return kept
}

func (t *Today) compression(today results.Coding, offer [2]results.Coding, minBytes int) *change {
	hop, coding := t.Compressing, offer[0]
	c := &change{kind: results.Compress, effort: aSetting, slots: []string{"compression"}, where: hop.Name, topic: "other compression"}
	c.apply = func(call call, s settings) settings {
		if !call.uploads() {
			s.Coding, s.fallback, s.minBytes = coding, offer[1], minBytes
		}
		return s
	}
	steps := stepsIn(hop, stack.Change{
		Kind: results.Compress, Codings: settings{Setup: results.Setup{Coding: coding}, fallback: offer[1]}.offered(),
		MinBytes: minBytes, Compresses: today != results.Uncompressed,
	})
	c.steps, c.work = whatever(steps), workOf(steps)

	switch {
	case coding.Compression == compress.None:
		c.action = "turn off compression"
		c.text = sentence(c.action + " in " + hop.Title)
		return c
	case today == results.Uncompressed:
		c.topic, c.action = "compression", "turn on "+coding.Compression
	case today.Compression != coding.Compression:
		c.action = "offer " + coding.Compression
	case today.Compressor != coding.Compressor:
		c.action = "change the compressor for " + coding.Compression
	case today.Level != coding.Level:
		c.action = "change the level of " + coding.Compression
	default:
		c.action = "compress more replies with " + coding.Compression
	}
	text := fmt.Sprintf("in %s, use %s", hop.Title, CodingInWords(coding))
	if offer[1] != results.Uncompressed {
		text += ", or else " + CodingInWords(offer[1]) + ","
	}
	c.text = sentence(fmt.Sprintf("%s for replies from %s", text, units.Bytes(float64(minBytes))))
	return c
}

// CodingInWords is such as "gzip level 6".
func CodingInWords(c results.Coding) string {
	if c.Compression == compress.None {
		return compress.None
	}
	text := fmt.Sprintf("%s level %d", c.Compression, c.Level)
	if c.Compressor != "" {
		text = c.Compressor + "'s " + text
	}
	return text
}

func askForGzip(client *Client, place int) *change {
	steps := client.Kind.Steps(stack.Change{Kind: results.Compress, Codings: []results.Coding{usualGzip}})
	action := "have " + client.Kind.Title + " ask for gzip"
	return &change{
		kind: results.Compress, effort: aSetting, slots: []string{fmt.Sprint("asking ", place)}, where: client.Kind.Name,
		topic: "having " + client.Kind.Title + " ask for gzip", action: action, text: sentence(action + ", which it doesn't do by itself"),
		steps: whatever(steps), work: workOf(steps) + " in the client",
		apply: func(c call, s settings) settings {
			s.toldToAsk = s.toldToAsk || c.client == client
			return s
		},
	}
}

// compressUploads proposes gzip for request bodies. Nothing negotiates those, so both ends change together,
// and gzip is the one coding that all of them have.
func compressUploads(l *ledger) []*change {
	worthIt := func(e Endpoint) bool {
		return e.uploads() && e.Coding == results.Uncompressed && l.plainBytes(e.Payload) >= float64(thresholds[0])
	}
	able := lists.Keep(l.Clients, func(c Client) bool { return slices.Contains(c.Uploads, gzip) })
	if !slices.ContainsFunc(l.Endpoints, worthIt) || len(able) == 0 || !slices.Contains(l.Server.Uploads, gzip) {
		return nil
	}
	wanted := stack.Change{Kind: results.Compress, Upload: true, Codings: []results.Coding{usualGzip}, MinBytes: thresholds[0]}
	steps := stepsIn(l.App, wanted)
	for _, client := range able {
		steps = append(steps, client.Kind.Steps(wanted)...)
	}
	return []*change{{
		kind: results.Compress, effort: aSetting, slots: []string{"uploads"}, where: able[0].Kind.Name, endpoints: l.namesOf(worthIt),
		topic: "compressing uploads", action: "gzip your uploads", text: sentence("gzip uploads in the client, and undo that in " + l.App.Title),
		work: "a few lines at each end", steps: whatever(steps),
		risks: []string{"Deploy the server first, and limit a body's size after it is decompressed."},
		apply: func(c call, s settings) settings {
			if worthIt(*c.Endpoint) && slices.Contains(c.client.Uploads, gzip) {
				s.Coding = usualGzip
			}
			return s
		},
	}}
}
