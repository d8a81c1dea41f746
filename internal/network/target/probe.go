package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/workload"
)

const (
	probeTimeout = 30 * time.Second
	// MaxBody is the largest reply that is read or decompressed.
	MaxBody = 256 << 20
)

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
}

// Probe sends one GET for each format and compression, and checks the status, Content-Type and
// Content-Encoding, and that the body decodes. What the target doesn't offer is skipped with the
// reason. The error is for a server that answers nothing at all.
func (t *Target) Probe(ctx context.Context, q Question) ([]Offer, []results.Skipped, error) {
	transport := Transport()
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
	for _, name := range orBlank(q.Formats) {
		for _, compression := range orBlank(q.Compressions) {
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
				What: what + " from " + t.String(), Reason: t.Redact(refused.reason), Remedy: refused.remedy})
			if !refused.compressionOnly {
				break
			}
		}
	}
	return offers, skipped, nil
}

func orBlank(names []string) []string {
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

type prober struct {
	Question
	target   *Target
	client   *http.Client
	urls     []string
	answered bool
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

	reply, body, err := p.get(ctx, p.urls[0], header)
	if asIs := p.target.URL(""); err == nil && reply.StatusCode == http.StatusNotFound && p.target.hasPath() && p.urls[0] != asIs {
		// The URL may be the resource itself, not a prefix for the workload's routes.
		if direct, directBody, err := p.get(ctx, asIs, header); err == nil && direct.StatusCode != http.StatusNotFound {
			reply, body, p.urls = direct, directBody, []string{asIs}
		}
	}
	switch {
	case ctx.Err() != nil:
		return Offer{}, nil, ctx.Err()
	case err != nil && !p.answered:
		return Offer{}, nil, fmt.Errorf("--target %s: no answer: %s; check that the server is running, and its address",
			p.target, p.target.Redact(err.Error()))
	case err != nil:
		return Offer{}, &refusal{reason: "the request failed: " + err.Error(), remedy: "see the server's log"}, nil
	}
	final := *reply.Request.URL
	final.User = nil
	offer := Offer{
		Format: name, Compression: compression, Header: header, Bytes: len(body),
		URLs:        append([]string{final.String()}, p.urls[1:]...),
		ContentType: reply.Header.Get("Content-Type"),
	}
	refused := p.check(&offer, reply, body)
	return offer, refused, nil
}

func (t *Target) hasPath() bool { return len(t.url.Path) > 1 }

func (p *prober) get(ctx context.Context, url string, header http.Header) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("no whole reply within %v", probeTimeout))
	defer cancel()
	request, err := NewRequest(ctx, http.MethodGet, url, header, nil)
	if err != nil {
		return nil, nil, err
	}
	reply, err := p.client.Do(request)
	if err != nil {
		return nil, nil, Cause(err)
	}
	defer reply.Body.Close()
	p.answered = true
	body, err := io.ReadAll(io.LimitReader(reply.Body, MaxBody+1))
	if len(body) > MaxBody {
		err = errors.New("the reply is over 256 MiB")
	}
	return reply, body, err
}

// ContentCoding is a compression's name in HTTP headers.
func ContentCoding(compression string) string {
	if compression == "" || compression == "none" {
		return "identity"
	}
	return compression
}
