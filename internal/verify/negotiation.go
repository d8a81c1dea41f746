package verify

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/network/target"
	"whichwire/internal/results/units"
)

var (
	codings       = strings.Split(target.BrowserCodings, ", ")
	binaryFormats = []string{format.Protobuf, format.FlatBuffers, format.CBOR, format.MessagePack}
)

const (
	// A difference may be the data moving, so it counts once it has held for this many more rounds.
	confirmations = 3
	// mostConfirmations bounds those rounds for an endpoint. Each is three requests.
	mostConfirmations = 9
	// negotiationRequests are three for JSON, two that ask for nothing, five for codings, four for formats,
	// two with q=0, and four with an ETag.
	negotiationRequests = 20 + 3*mostConfirmations
)

// negotiation asks for one URL as each kind of client would.
type negotiation struct {
	*endpoint
	// plain are the uncompressed JSON replies that all others must equal.
	plain []reply
	// compressed and binary are the replies that came in a coding, and in another format.
	compressed, binary []reply
	rounds             int
	// revalidates is true where an ETag is sent, and nothing shows that it fails.
	revalidates bool
}

func (e *endpoint) negotiate(first reply) *negotiation {
	n := &negotiation{endpoint: e, plain: []reply{first}}
	n.askPlain()
	ask := func(accept, codings string) reply {
		return e.get(request{path: first.asked.path, accept: accept, codings: codings})
	}
	unasked := []reply{ask("", ""), ask("*/*", "")}
	var byCoding, byFormat []reply
	for _, coding := range append(slices.Clone(codings), target.BrowserCodings) {
		byCoding = append(byCoding, ask(first.asked.accept, coding))
	}
	for _, name := range binaryFormats {
		byFormat = append(byFormat, ask(mediaTypes(name), "gzip"))
	}
	n.askPlain()

	n.checkUnasked(unasked)
	n.checkCodings(byCoding)
	for i, name := range binaryFormats {
		n.checkFormat(name, byFormat[i])
	}
	n.checkRefusals()
	n.checkVary()
	n.checkETag()
	return n
}

func mediaTypes(name string) string {
	f, _ := format.Named(name)
	return strings.Join(append([]string{f.MediaType}, f.Aliases...), ", ")
}

func (n *negotiation) askPlain() {
	if r := n.get(n.plain[0].asked); r.fault == "" && r.Status == n.plain[0].Status {
		n.plain = append(n.plain, r)
	}
}

// differences says how a reply departs from the plain ones, and whether their data moves.
func (n *negotiation) differences(r reply) (text string, moves bool) {
	c := comparison{sameMoment: true}
	for round := 0; ; round++ {
		if r.Status != n.plain[0].Status && r.Status != 0 {
			return fmt.Sprintf("the status is %s, not %s", wordStatus(r.Status), wordStatus(n.plain[0].Status)), false
		}
		got, err := n.read(r)
		if err != nil {
			return err.Error(), false
		}
		c.want, c.got = nil, append(c.got, got)
		for _, plain := range n.plain {
			if want, err := n.readBeside(plain, r); err == nil {
				c.want = append(c.want, want)
			}
		}
		text = c.differences()
		if text != "" && len(r.Reply.Content) == 0 {
			text = "the body is empty"
		}
		if text == "" || round == confirmations || n.rounds == mostConfirmations {
			return text, c.want.moves()
		}
		n.rounds++
		n.askPlain()
		r = n.get(r.asked)
		n.askPlain()
	}
}

// checkValues reports a coding or a format that is on offer.
func (n *negotiation) checkValues(name, title string, r reply) {
	differences, moves := n.differences(r)
	same := "the same values"
	if moves {
		same = "the same shape, as the data moves"
	}
	sizes := fmt.Sprintf("%s for %s of JSON", units.Bytes(float64(r.Reply.WireBytes)), units.Bytes(float64(len(n.plain[0].Reply.Content))))
	n.report(name, prefixed("in "+title+", ", differences), fmt.Sprintf("%s carries %s: %s", title, same, sizes))
}

func prefixed(prefix, fault string) string {
	if fault == "" {
		return ""
	}
	return prefix + fault
}

func (n *negotiation) checkUnasked(replies []reply) {
	fault := ""
	for _, r := range replies {
		who := "a client that sends no Accept"
		if r.asked.accept != "" {
			who = "a client that sends Accept: */*"
		}
		switch {
		case r.coding() != "":
			fault = "a client that asks for no compression gets some"
		case r.Status == n.plain[0].Status && r.format() != format.JSON:
			fault = fmt.Sprintf("%s gets %s, not JSON", who, r.describe())
		case fault == "":
			differences, _ := n.differences(r)
			fault = prefixed("for "+who+", ", differences)
		}
	}
	n.report("plain", fault, "a client that asks for nothing gets plain JSON")
}

// checkCodings takes the replies to each of codings, and then to all together.
func (n *negotiation) checkCodings(replies []reply) {
	seen := map[string]bool{}
	for _, r := range replies {
		coding := r.coding()
		switch {
		case coding == "":
			// A server may refuse a client that takes only a coding that it lacks, but not one that takes gzip.
			if r.Status != http.StatusNotAcceptable || strings.Contains(r.asked.codings, "gzip") {
				if differences, _ := n.differences(r); differences != "" {
					n.report("coding", fmt.Sprintf("for a client that asks for %s, %s", r.asked.codings, differences), "")
				}
			}
			continue
		case !slices.Contains(strings.Split(r.asked.codings, ", "), coding):
			n.report("coding", fmt.Sprintf("a client that asks for %s gets another coding", r.asked.codings), "")
			continue
		case !seen[coding]:
			n.checkValues("coding", coding, r)
		}
		seen[coding] = true
		n.compressed = append(n.compressed, r)
	}
	switch {
	case len(n.compressed) == 0:
		n.report("gzip", "", "no client gets this reply of "+units.Bytes(float64(len(n.plain[0].Reply.Content)))+" compressed")
	case replies[0].coding() != "gzip":
		n.report("gzip", "others get "+n.compressed[0].coding()+", but a client that asks only for gzip gets none; keep gzip on offer", "")
	default:
		n.report("gzip", "", "a client that asks only for gzip gets it")
	}
}

func (n *negotiation) checkFormat(name string, r reply) {
	refused := r.Status/100 == 4 && r.Status != n.plain[0].Status
	switch {
	case refused || strings.HasPrefix(r.Reply.ContentType, "text/html") && r.format() == "" && r.Status < 500:
	case r.format() == name:
		n.checkValues("format", titles[name], r)
		n.binary = append(n.binary, r)
	default:
		if differences, _ := n.differences(r); differences != "" {
			n.report("format", fmt.Sprintf("a client that asks for %s gets %s, and %s", titles[name], r.describe(), differences), "")
		}
	}
}

// checkRefusals names what is on offer with q=0, which means "anything but this".
func (n *negotiation) checkRefusals() {
	if len(n.compressed)+len(n.binary) == 0 {
		return
	}
	fault := ""
	if len(n.compressed) > 0 {
		asked := n.plain[0].asked
		asked.codings = strings.Join(codings, ";q=0, ") + ";q=0"
		if n.get(asked).coding() != "" {
			fault = "a client that refuses every compression with q=0 gets one"
		}
	}
	if len(n.binary) > 0 {
		asked := n.plain[0].asked
		for _, r := range n.binary {
			asked.accept = strings.ReplaceAll(r.asked.accept, ",", ";q=0,") + ";q=0, " + asked.accept
		}
		if r := n.get(asked); r.format() != format.JSON {
			fault = "a client that takes JSON and refuses the rest with q=0 gets " + r.describe()
		}
	}
	n.report("q=0", fault, "q=0 is obeyed")
}

func (n *negotiation) checkVary() {
	if len(n.compressed)+len(n.binary) == 0 {
		return
	}
	var missing []string
	lacks := func(header string, replies []reply) {
		unmarked := func(r reply) bool {
			return !r.lists("Vary", strings.ToLower(header), "*") && !r.lists("Cache-Control", "no-store")
		}
		if slices.ContainsFunc(replies, unmarked) {
			missing = append(missing, header)
		}
	}
	lacks("Accept-Encoding", n.compressed)
	if len(n.binary) > 0 {
		lacks("Accept", slices.Concat(n.binary, n.plain[:1]))
	}
	fault := ""
	if len(missing) > 0 {
		fault = "Vary lacks " + strings.Join(missing, " and ") + ", so a cache may give a client a reply that it can't read"
	}
	n.report("vary", fault, "no cache can give one client's coding or format to another")
}

// checkETag revalidates the plain reply, the compressed one that a browser gets, and each other format's.
func (n *negotiation) checkETag() {
	held := slices.Concat(n.plain[len(n.plain)-1:], n.compressed[max(len(n.compressed)-1, 0):], n.binary[:min(len(n.binary), 2)])
	held = slices.DeleteFunc(held, func(r reply) bool { return r.etag() == "" || r.Status != http.StatusOK })
	if len(held) == 0 {
		return
	}
	fault, text := "", "the reply changed each time, and its ETag with it"
	for _, r := range held {
		asked := r.asked
		asked.ifNoneMatch = r.etag()
		again := n.get(asked)
		what := "the ETag of " + r.describe()
		if r.coding() != "" {
			what += " in " + r.coding()
		}
		switch {
		case again.Status == http.StatusNotModified:
			text = "the ETag gives a 304"
		case again.Status != http.StatusOK || again.etag() == r.etag():
			fault = fmt.Sprintf("sent back in If-None-Match, %s gives %s, not 304", what, wordStatus(again.Status))
		case bytes.Equal(again.Reply.Content, r.Reply.Content):
			fault = what + " changes though the reply doesn't, so it never gives a 304"
		}
	}
	if n.hasStaleETag() {
		fault = "the ETag stays the same though the reply changes, so a client would keep old data"
	}
	n.revalidates = fault == ""
	n.report("etag", fault, text)
}

// hasStaleETag spares a weak one, which may stand for replies that differ in what doesn't matter.
func (n *negotiation) hasStaleETag() bool {
	first := n.plain[0]
	return strings.HasPrefix(first.etag(), `"`) && slices.ContainsFunc(n.plain, func(r reply) bool {
		return r.etag() == first.etag() && !bytes.Equal(r.Reply.Content, first.Reply.Content)
	})
}
