package input

import (
	"bytes"
	"io"
	"net/http/httputil"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/sys/badinput"
)

var (
	// http.ReadResponse can't stand in for these: it refuses "HTTP/2 200", and believes a length or a
	// coding that curl has since undone.
	startLine = regexp.MustCompile(`^\s*(?:HTTP/[\d.]+ (\d{3})\b|[A-Z]+ \S+ HTTP/[\d.]+\r?\n)`)
	blankLine = regexp.MustCompile(`\n\r*\n|\z`)
	chunked   = regexp.MustCompile(`(?im)^transfer-encoding:.*chunked`)

	statusCode = regexp.MustCompile(`^[1-5]\d\d$`)
)

// Unpack undoes what lies around a saved body: gzip, and the headers that `curl -i` or a proxy puts on top.
func Unpack(name string, content []byte) ([]byte, error) {
	content, err := gunzip(name, content)
	if err != nil || !startLine.Match(content) {
		return content, err
	}
	// There are several heads after a redirect, a 100 Continue or a proxy's CONNECT. The last is the body's.
	var head []byte
	status, line, lines := "", 1, 0
	for start := startLine.FindSubmatch(content); start != nil; start = startLine.FindSubmatch(content) {
		end := blankLine.FindIndex(content)[1]
		head, content = content[:end], content[end:]
		status, line, lines = string(start[1]), lines+1, lines+bytes.Count(head, []byte("\n"))
	}
	if problem := whyNoSample(status); problem != "" {
		return nil, badinput.Errorf("%s:%d: %s", name, line, problem)
	}
	if chunked.Match(head) {
		if joined, err := io.ReadAll(httputil.NewChunkedReader(bytes.NewReader(content))); err == nil {
			content = joined
		}
	}
	if content, err = gunzip(name, content); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(content)) == 0 {
		return nil, badinput.Errorf("%s:%d: there are HTTP headers but no body; save a reply that has one, with a blank line above it", name, line)
	}
	// Blank lines in place of the headers keep line numbers true.
	return slices.Concat(bytes.Repeat([]byte("\n"), lines), bytes.TrimPrefix(content, []byte("\ufeff"))), nil
}

// whyNoSample is empty unless the status says that the body isn't the data that was asked for.
func whyNoSample(status string) string {
	switch {
	case status >= "400":
		return "the reply has status " + status + ", so its body is an error; save a successful reply, or this body alone to measure it"
	case status >= "300":
		return "the reply has status " + status + ", so the data is elsewhere; save it again, with curl -L to follow a redirect"
	default:
		return ""
	}
}

// withoutStatus drops what `curl -w` prints between arrays or objects: a status code, and any other numbers.
func (d *Document) withoutStatus(values Node) (Node, error) {
	var statuses []Node
	bodies := 0
	for _, value := range values.All() {
		switch {
		case value.Kind == Array || value.Kind == Object:
			bodies++
		case value.Kind != Number || len(statuses) > bodies:
			return values, nil
		case statusCode.MatchString(value.Text):
			statuses = append(statuses, value)
		}
	}
	if bodies == 0 || len(statuses) == 0 {
		return values, nil
	}
	if problem := whyNoSample(statuses[0].Text); problem != "" {
		return values, d.Errorf(statuses[0].Offset, "%s", problem)
	}
	d.warn("status-code", "the number at %s looks like a status code from curl -w, so numbers outside the JSON are left out; if they are records, put all the values in one array",
		d.position(statuses[0].Offset))
	kept := make([]Node, 0, bodies)
	for _, value := range values.All() {
		if value.Kind != Number {
			kept = append(kept, value)
		}
	}
	return Container(Array, kept), nil
}

var (
	markupStart = regexp.MustCompile(`(?is)^<(!|\?xml|html|.*</)`)
	htmlTag     = regexp.MustCompile(`(?i)<(!doctype )?(html|head|body|title|div|h1|p)\b`)
)

// refuseMarkup knows the page that a server or a proxy sends in place of the data.
func (d *Document) refuseMarkup() error {
	text := strings.TrimSpace(d.text)
	start := text[:min(len(text), 4096)]
	if !markupStart.MatchString(start) {
		return nil
	}
	kind := "XML"
	if htmlTag.MatchString(start) {
		kind = "HTML"
	}
	return d.Errorf(uint32(strings.IndexByte(d.text, '<')),
		"this is %s, not JSON or CSV, and may be an error or a sign-in page; check the address, the credentials and the Accept header, and save the reply again", kind)
}
