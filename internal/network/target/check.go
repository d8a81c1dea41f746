package target

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
)

// A refusal says why a reply isn't what was asked for.
type refusal struct {
	reason, remedy string
	// compressionOnly means that the format may still come with another compression.
	compressionOnly bool
}

// check completes the offer from the reply, or refuses it.
func (p *prober) check(offer *Offer, reply *http.Response, body []byte) *refusal {
	if reply.StatusCode != http.StatusOK {
		refused := refuseStatus(reply)
		refused.compressionOnly = reply.StatusCode == http.StatusNotAcceptable && ContentCoding(offer.Compression) != "identity"
		return refused
	}

	mediaType, _, _ := strings.Cut(strings.ToLower(offer.ContentType), ";")
	mediaType = cmp.Or(strings.TrimSpace(mediaType), "untyped")
	sent := p.formatOf(mediaType)
	if offer.Format != "" && offer.Format != sent {
		return &refusal{
			reason: fmt.Sprintf("asked for %s, the server answered with Content-Type %q", offer.Format, mediaType),
			remedy: "make it honour Accept, or map its media type under media_types in a workload file"}
	}
	offer.Format = cmp.Or(sent, mediaType)

	coding := cmp.Or(strings.ToLower(reply.Header.Get("Content-Encoding")), "identity")
	at := slices.IndexFunc(compress.All, func(c compress.Compressor) bool { return ContentCoding(c.Name) == coding })
	asIs := offer.Compression == "" && p.Workload == nil
	if at < 0 || !asIs && coding != ContentCoding(offer.Compression) {
		return &refusal{compressionOnly: true,
			reason: fmt.Sprintf("asked for %s, the server answered with Content-Encoding %q", ContentCoding(offer.Compression), coding),
			remedy: "turn that compression on in the server, or leave it out with --compression"}
	}
	offer.Compression = compress.All[at].Name
	var err error
	if offer.Body, err = compress.All[at].Decompress(nil, body, MaxBody); err != nil {
		return &refusal{compressionOnly: true, reason: fmt.Sprintf("the body isn't valid %s: %v", coding, err),
			remedy: "check the server's compression"}
	}
	return p.checkDecodes(offer)
}

func refuseStatus(reply *http.Response) *refusal {
	refused := &refusal{
		reason: fmt.Sprintf("GET %s answered %d %s", reply.Request.URL.EscapedPath(), reply.StatusCode, http.StatusText(reply.StatusCode)),
		remedy: "see the server's log"}
	switch reply.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		refused.remedy = "pass its credentials with --header"
	case http.StatusNotFound:
		refused.remedy = "give --target the resource's whole URL, or name its route under routes in a workload file"
	case http.StatusNotAcceptable, http.StatusUnsupportedMediaType:
		refused.remedy = "add the format to the server, or leave it out with --format"
	}
	if location, err := reply.Location(); err == nil && reply.StatusCode/100 == 3 {
		refused.reason += fmt.Sprintf(", a redirect to %s://%s that is not followed", location.Scheme, location.Host)
		refused.remedy = "give --target the final address"
	}
	return refused
}

// formatOf returns the format that a media type means, or "".
func (p *prober) formatOf(mediaType string) string {
	if p.Workload != nil {
		if name, ok := p.Workload.Service.MediaTypes[mediaType]; ok {
			return name
		}
	}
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

// A decoder's error may quote the user's records, which results never hold.
var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|the number \S+|invalid value for .*`)

func (p *prober) checkDecodes(offer *Offer) *refusal {
	f, known := format.Named(offer.Format)
	if p.Workload == nil || !known {
		return nil
	}
	if _, err := f.Decode(p.Payload.Message, offer.Body); err != nil {
		return &refusal{
			reason: fmt.Sprintf("the body doesn't decode as %s of the input's type: %s", f.Name, quoted.ReplaceAllString(err.Error(), "…")),
			remedy: "give an INPUT with the server's schema, or none to time the transfer alone"}
	}
	return nil
}
