package api

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Body is what a request or a reply carries.
type Body struct {
	// ContentType and ContentEncoding are the values of those headers.
	ContentType, ContentEncoding string
	// Content is decompressed. It is empty where there was none, or it wasn't recorded.
	Content []byte
	// WireBytes is the body's length as it was sent, and HeaderBytes that of its headers as HTTP/1.1 text.
	// Each is 0 where it isn't known.
	WireBytes, HeaderBytes int
	// PackedHeaderBytes is the headers' length after HTTP/2's compression, or 0.
	PackedHeaderBytes int
	// Size is the length that Content would have if it were whole, or 0.
	Size int
}

var (
	jsonType = regexp.MustCompile(`(?i)^\s*\w+/([\w.+-]+\+|x-amz-|x-)?json(-[\d.]+)?\s*(;|$)`)
	// vagueType matches the types that JSON gets when a program names none.
	vagueType  = regexp.MustCompile(`(?i)^\s*(text/(plain|html)|\w+/(x-)?javascript|application/(octet-stream|x-www-form-urlencoded)|x-unknown|)\s*(;|$)`)
	streamType = regexp.MustCompile(`(?i)^\s*(text/event-stream|application/(x-)?(ndjson|jsonl|json-?lines|json-seq|stream\+json))\s*(;|$)`)
)

// preambles are a byte order mark, and the guards that stop another site from running a reply as a script.
var preambles = []string{"\ufeff", ")]}',\n", ")]}'\n", ")]}',", ")]}'", "while(1);", "while (1);", "for(;;);", "for (;;);", "{}&&", "{} &&"}

// IsJSON goes by the body's type, or by its content where the type says little.
func (b Body) IsJSON() bool {
	if jsonType.MatchString(b.ContentType) {
		return true
	}
	kind := jsontext.Value(b.trimmed()).Kind()
	return (kind == '{' || kind == '[') && vagueType.MatchString(b.ContentType) && b.IsWhole()
}

// IsWhole is true where the content is one JSON value.
func (b Body) IsWhole() bool { return isValid(b.trimmed()) }

// looksWhole spares a second pass over the small bodies, which no exporter cuts short.
func (b Body) looksWhole() bool {
	const small = 32 << 10
	text := b.trimmed()
	isClosed := len(text) > 1 && (text[0] == '{' && text[len(text)-1] == '}' || text[0] == '[' && text[len(text)-1] == ']')
	return isClosed && len(text) < small && b.Size <= len(b.Content) || b.IsWhole()
}

// IsForm is true of what an HTML form posts, which may name an operation.
func (b Body) IsForm() bool {
	return strings.HasPrefix(strings.ToLower(b.ContentType), "application/x-www-form-urlencoded")
}

// IsStream is true of JSON that comes as lines, and of server-sent events.
func (b Body) IsStream() bool {
	first, _, isSeveral := bytes.Cut(b.trimmed(), []byte("\n"))
	isRecord := isSeveral && first[0] == '{' && isValid(first)
	return streamType.MatchString(b.ContentType) || isRecord && (jsonType.MatchString(b.ContentType) || vagueType.MatchString(b.ContentType))
}

func isValid(text []byte) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Text is what a client parses.
func (b Body) Text() []byte {
	text := b.Content
	for _, preamble := range preambles {
		text = bytes.TrimPrefix(text, []byte(preamble))
	}
	return text
}

func (b Body) trimmed() []byte { return bytes.TrimSpace(b.Text()) }

// coding never returns the header's own text, which is the user's.
func (b Body) coding() string {
	name := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(b.ContentEncoding)), "x-")
	switch {
	case name == "" || name == "identity":
		return ""
	case slices.Contains([]string{"gzip", "br", "zstd", "deflate"}, name):
		return name
	default:
		return "other"
	}
}

func (b Body) wireBytes() int {
	if b.coding() == "" {
		return cmp.Or(b.WireBytes, max(len(b.Content), b.Size))
	}
	return b.WireBytes
}
