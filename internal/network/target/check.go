package target

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/format"
)

// A refusal says why a reply isn't what was asked for.
type refusal struct {
	reason, remedy string
	// compressionOnly means that the format may still come with another compression.
	compressionOnly bool
}

// check completes the offer from the reply, or refuses it.
func (p *prober) check(offer *Offer, reply *http.Response, body []byte) *refusal {
	wanted := ContentCoding(offer.Compression)
	anyCoding := offer.Compression == "" && p.Workload == nil
	coding, refused := unpack(offer, reply, body, p.Payload.PrivateSegments())
	switch {
	case refused != nil:
		return refused
	case reply.StatusCode != http.StatusOK && p.Workload != nil:
		return refuseStatus(reply, p.Payload.PrivateSegments())
	}
	if refused := p.checkFormat(offer, reply); refused != nil {
		return refused
	}
	if !anyCoding && ContentCoding(coding) != wanted {
		return &refusal{compressionOnly: true,
			reason: fmt.Sprintf("asked for %s, the server answered with Content-Encoding %q", wanted, ContentCoding(coding)),
			remedy: "turn that compression on in the server, or leave it out with --compression"}
	}
	offer.Compression = coding
	if offer.Format == format.JSON && bytes.ContainsRune(bytes.TrimSpace(offer.Body), '\n') && jsontext.Value(offer.Body).IsValid() {
		offer.warn("pretty-printed", "Your server pretty-prints its JSON. You can save the white space today by turning that off.")
	}
	return p.checkDecodes(offer)
}

// unpack gives the offer the body of a successful reply, and returns the compression that it came in.
func unpack(offer *Offer, reply *http.Response, body []byte, keys []string) (string, *refusal) {
	coding := compressionOf(reply.Header.Get("Content-Encoding"))
	var err error
	offer.Body, err = Decompress(coding, body)
	if moved := redirectOf(reply, offer.Body); moved != nil {
		if refused := moved.refusal(keys); refused != nil {
			return "", refused
		}
		offer.warn("redirect", "%s. That address was measured, without the redirect's round trip.", moved.describe(keys))
	}
	switch {
	case reply.StatusCode/100 != 2:
		refused := refuseStatus(reply, keys)
		refused.compressionOnly = reply.StatusCode == http.StatusNotAcceptable && ContentCoding(offer.Compression) != "identity"
		return "", refused
	case errors.Is(err, errUnknownCoding):
		return "", &refusal{compressionOnly: true, reason: fmt.Sprintf("the server answered with the unknown Content-Encoding %.40q", coding),
			remedy: "make it honour Accept-Encoding"}
	case errors.Is(err, errTooLarge):
		return "", &refusal{reason: errTooLarge.Error() + " once decompressed", remedy: "ask for a smaller page"}
	case err != nil:
		return "", &refusal{compressionOnly: true, reason: fmt.Sprintf("the body isn't valid %s: %v", coding, err),
			remedy: "check the server's compression"}
	}
	return coding, nil
}

func (p *prober) checkFormat(offer *Offer, reply *http.Response) *refusal {
	if reply.StatusCode == http.StatusNoContent {
		offer.Format = cmp.Or(offer.Format, "empty")
		return nil
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(offer.ContentType), ";")
	mediaType = cmp.Or(strings.TrimSpace(mediaType), "untyped")
	sent := p.formatOf(mediaType)
	if sent == "" && offer.Format == format.JSON {
		// JSON also comes as text/plain, as application/x-ndjson, and from PHP as text/html.
		if _, err := readJSON(offer.Body); err == nil {
			sent = format.JSON
		}
	}
	if offer.Format != "" && offer.Format != sent {
		return &refusal{
			reason: fmt.Sprintf("asked for %s, the server answered with Content-Type %q", offer.Format, mediaType),
			remedy: "make it honour Accept, or map its media type under media_types in a workload file"}
	}
	offer.Format = cmp.Or(sent, mediaType)
	return nil
}

func refuseStatus(reply *http.Response, keys []string) *refusal {
	refused := &refusal{
		reason: fmt.Sprintf("GET %s answered %d %s", shownPath(reply.Request.URL, keys), reply.StatusCode, http.StatusText(reply.StatusCode)),
		remedy: "see the server's log"}
	switch reply.StatusCode {
	case http.StatusNoContent:
		refused.remedy = "that leaves nothing to decode, so give --target with no INPUT"
	case http.StatusUnauthorized, http.StatusForbidden:
		refused.remedy = "pass its credentials with --header, or in the URL's query"
	case http.StatusNotFound:
		refused.remedy = "give the resource's whole URL, or name its route under routes in a workload file"
	case http.StatusNotAcceptable, http.StatusUnsupportedMediaType:
		refused.remedy = "add the format to the server, or leave it out with --format"
	}
	return refused
}

// formatOf returns the format that a media type means, or "".
func (p *prober) formatOf(mediaType string) string {
	if p.Workload != nil {
		return cmp.Or(p.Workload.Service.MediaTypes[mediaType], FormatOf(mediaType))
	}
	return FormatOf(mediaType)
}

// FormatOf returns the format that a Content-Type names, or "".
func FormatOf(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	// A vendor's type, such as application/vnd.github+json, is its suffix's format.
	_, suffix, _ := strings.Cut(mediaType, "+")
	for _, candidate := range []string{mediaType, "application/" + suffix} {
		for _, f := range format.All {
			if f.MediaType == candidate || slices.Contains(f.Aliases, candidate) {
				return f.Name
			}
		}
	}
	return ""
}
