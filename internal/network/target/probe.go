package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

const probeTimeout = 30 * time.Second

// Question is what to ask a target for.
type Question struct {
	// Workload is nil where the user gave no INPUT. The URL is then fetched as it is, and nothing is decoded.
	Workload *workload.Workload
	Payload  workload.Payload
	// Formats may be empty where there is no Workload. One request then takes whatever the server sends.
	Formats []string
	// Compressions is "none" where empty.
	Compressions []string
	// HTTP2 asks over HTTP/2 alone, with prior knowledge where there is no TLS.
	HTTP2 bool
}

// Add asks for a set-up's format and compression too. A blank one asks for nothing.
func (q *Question) Add(setup results.Setup) {
	if setup.Format != "" && !slices.Contains(q.Formats, setup.Format) {
		q.Formats = append(q.Formats, setup.Format)
	}
	if setup.Compression != "" && !slices.Contains(q.Compressions, setup.Compression) {
		q.Compressions = append(q.Compressions, setup.Compression)
	}
}

// Offer is a way in which the target did answer.
type Offer struct {
	// Format is the reply's media type where the URL was fetched as it is and gave none of our formats.
	Format, Compression string
	// URLs has one address for each of the payload's values, or a single one. The first was probed, and
	// has any redirect within the target already followed.
	URLs []string
	// Header is the target's, with Accept and Accept-Encoding.
	Header      http.Header
	ContentType string
	// Bytes is the body's length on the wire, and Body is the body once decompressed.
	Bytes int
	Body  []byte
	// Decodable is false where there is no Workload, and where a library couldn't decode the body as it
	// comes: with a byte order mark, in another encoding, as NDJSON, or in an envelope that the input unwraps.
	Decodable bool
	// Warnings are the caller's to keep.
	Warnings []results.Warning

	status int
}

func (o *Offer) warn(code, format string, args ...any) {
	o.Warnings = append(o.Warnings, results.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// Probe sends one GET for each format and compression, and checks the status, Content-Type and
// Content-Encoding, and that the body decodes. What the target doesn't offer is skipped with the
// reason. The error is for a server that answers nothing at all.
func (t *Target) Probe(ctx context.Context, q Question) ([]Offer, []results.Skipped, error) {
	transport := t.Transport()
	defer transport.CloseIdleConnections()
	transport.Protocols.SetHTTP1(!q.HTTP2)
	transport.Protocols.SetHTTP2(q.HTTP2)
	transport.Protocols.SetUnencryptedHTTP2(q.HTTP2)
	p := prober{target: t, client: t.Client(transport), Question: q, urls: []string{t.URL("")}}
	if q.Workload != nil {
		p.urls = nil
		for _, path := range q.Payload.Paths {
			p.urls = append(p.urls, t.URL(path))
		}
	}

	var offers []Offer
	var skipped []results.Skipped
	for _, name := range lists.Or(q.Formats, "") {
		for _, compression := range lists.Or(q.Compressions, "") {
			offer, refused, err := p.try(ctx, name, compression)
			if err != nil {
				return nil, nil, err
			}
			if refused == nil {
				offers = append(offers, offer)
				continue
			}
			what := cmp.Or(name, "the reply")
			if refused.compressionOnly {
				what += " with compression " + cmp.Or(compression, "none")
			}
			skipped = append(skipped, results.Skipped{
				What: what + " from " + t.String(), Reason: t.hideSecrets(refused.reason), Remedy: refused.remedy})
			if !refused.compressionOnly {
				break
			}
		}
	}
	return offers, skipped, nil
}

type prober struct {
	Question
	target *Target
	client *http.Client
	urls   []string
	// answered is true once any reply has come, and located once one from urls was accepted.
	answered, located bool
}

func (p *prober) try(ctx context.Context, name, compression string) (Offer, *refusal, error) {
	// The user's own Accept and Accept-Encoding win; the checks then keep only what they bring.
	header := p.target.Header.Clone()
	if f, ok := format.Named(name); ok && header.Get("Accept") == "" {
		header.Set("Accept", f.MediaType)
	}
	if header.Get("Accept-Encoding") == "" {
		header.Set("Accept-Encoding", ContentCoding(compression))
	}
	asked := Offer{Format: name, Compression: compression, Header: header}

	offer, refused, err := p.ask(ctx, asked, p.urls)
	if itself := []string{p.target.URL("")}; refused != nil && !p.located && p.urls[0] != itself[0] && len(p.Workload.Endpoints) < 2 {
		// The URL may be the resource itself, not a prefix for the workload's routes.
		direct, directRefused, directErr := p.ask(ctx, asked, itself)
		switch {
		case directErr != nil:
			err = directErr
		case directRefused == nil:
			offer, refused, p.urls = direct, nil, itself
		case p.target.hasPath() && offer.status/100 != 2 && direct.status != http.StatusNotFound:
			refused = directRefused
		}
	}
	p.located = p.located || refused == nil
	return offer, refused, err
}

func (t *Target) hasPath() bool { return len(t.url.Path) > 1 }

// ask sends the offer's header to the first of urls, and fills in the rest from the reply.
func (p *prober) ask(ctx context.Context, offer Offer, urls []string) (Offer, *refusal, error) {
	reply, body, err := get(ctx, p.client, urls[0], offer.Header)
	p.answered = p.answered || reply != nil
	switch {
	case ctx.Err() != nil:
		return offer, nil, ctx.Err()
	case !p.answered:
		return offer, nil, fmt.Errorf("--target %w", p.target.Unanswered(err))
	case errors.Is(err, errTooLarge):
		return offer, &refusal{reason: err.Error(), remedy: "ask for a smaller page"}, nil
	case err != nil:
		return offer, &refusal{reason: "the request failed: " + p.target.Redact(err.Error()), remedy: "see the server's log"}, nil
	}
	final := *reply.Request.URL
	final.User = nil
	offer.URLs = append([]string{final.String()}, urls[1:]...)
	if final.String() != urls[0] {
		// The others would be redirected too, which only a probe follows.
		offer.URLs = offer.URLs[:1]
	}
	offer.status, offer.Bytes, offer.ContentType = reply.StatusCode, len(body), reply.Header.Get("Content-Type")
	refused := p.check(&offer, reply, body)
	return offer, refused, nil
}

// get returns a reply even where its body couldn't be read.
func get(ctx context.Context, client *http.Client, url string, header http.Header) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("no whole reply within %v", probeTimeout))
	defer cancel()
	request, err := NewRequest(ctx, http.MethodGet, url, header, nil)
	if err != nil {
		return nil, nil, err
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, nil, Cause(err)
	}
	defer reply.Body.Close()
	if strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		return reply, nil, errEvents
	}
	body, err := readBody(reply)
	return reply, body, err
}

// ContentCoding is a compression's name in HTTP headers.
func ContentCoding(compression string) string {
	if compression == "" || compression == "none" {
		return "identity"
	}
	return compression
}
