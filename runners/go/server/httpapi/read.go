package httpapi

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/metrics"
	"whichwire/runners/go/server/negotiate"
	"whichwire/runners/go/server/problem"
)

var (
	varyHeader    = []string{"Accept, Accept-Encoding"}
	privateHeader = []string{"private, no-cache"}
)

// source is where a reply comes from.
type source interface {
	output(f *backend.Format) *backend.Output
	value(a *api, r *http.Request, f *backend.Format) (any, error)
}

type pageSource struct{}

func (pageSource) output(f *backend.Format) *backend.Output { return f.Page }

func (pageSource) value(a *api, r *http.Request, f *backend.Format) (any, error) {
	start, limit := int64(0), a.DefaultLimit()
	if r.URL.RawQuery != "" {
		query, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			return nil, problem.New(http.StatusBadRequest, "the query can't be read: %v", err)
		}
		if start, err = parameter(query, a.Config.Paging.Start, start); err != nil {
			return nil, err
		}
		if limit, err = parameter(query, a.Config.Paging.Limit, limit); err != nil {
			return nil, err
		}
	}
	return a.List(r.Context(), f.Page, start, limit)
}

func parameter(query url.Values, name string, otherwise int64) (int64, error) {
	if !query.Has(name) {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(query.Get(name), 10, 63)
	if errors.Is(err, strconv.ErrRange) && strings.Trim(query.Get(name), "0123456789") == "" {
		return math.MaxInt64, nil
	} else if err != nil {
		return 0, problem.New(http.StatusBadRequest, "%s must be a whole number of 0 or more, not %q", name, query.Get(name))
	}
	return int64(n), nil
}

type recordSource struct{}

func (recordSource) output(f *backend.Format) *backend.Output { return f.Record }

func (recordSource) value(a *api, r *http.Request, f *backend.Format) (any, error) {
	return a.Get(r.Context(), f.Record, r.PathValue(KeyName))
}

func (a *api) list(w http.ResponseWriter, r *http.Request, x *exchange) error {
	return a.read(w, r, x, pageSource{})
}

func (a *api) get(w http.ResponseWriter, r *http.Request, x *exchange) error {
	return a.read(w, r, x, recordSource{})
}

func (a *api) read(w http.ResponseWriter, r *http.Request, x *exchange, from source) error {
	header := w.Header()
	if header["Vary"] = varyHeader; a.Config.Browser != nil {
		header["Vary"] = []string{varyHeader[0] + ", Origin"}
	}
	offer := negotiate.Best(strings.Join(r.Header["Accept"], ","), a.offers)
	if offer < 0 {
		return problem.Offering(http.StatusNotAcceptable, "Accept names no type on offer", a.usualTypes)
	}
	x.format = a.media[offer].format
	coding := negotiate.Coding(strings.Join(r.Header["Accept-Encoding"], ","), a.codings)
	if coding < 0 {
		return problem.Offering(http.StatusNotAcceptable, "Accept-Encoding refuses every coding on offer", a.codingNames)
	}

	reply := reply{format: x.format, out: from.output(x.format), compressor: &a.Compressors[coding]}
	defer reply.release()
	var body []byte
	var err error
	if a.NoCodec == nil {
		body, err = reply.make(a, r, from)
	} else {
		body, err = a.NoCodec.Reply(backend.ReplyKey{Output: reply.out, Request: r.RequestURI, Coding: reply.compressor.Name}, func() ([]byte, error) {
			body, err := reply.make(a, r, from)
			return append([]byte(nil), body...), err
		})
	}
	if err != nil {
		return err
	}

	timing := metrics.AppendTiming(make([]byte, 0, 64), "encode", reply.encoding)
	if reply.tag != "" {
		header["Etag"], header["Cache-Control"] = []string{reply.tag}, privateHeader
	}
	if reply.unchanged {
		header["Server-Timing"] = []string{string(timing)}
		x.Status, x.Codec = http.StatusNotModified, reply.encoding
		w.WriteHeader(x.Status)
		return nil
	}
	if coding > 0 {
		header["Content-Encoding"] = a.codingNames[coding : coding+1 : coding+1]
		timing = metrics.AppendTiming(timing, "compress", reply.compressing)
	}
	header["Content-Type"] = a.media[offer].header
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	header["Server-Timing"] = []string{string(timing)}
	if len(body) > allowanceBytes/4 {
		_ = http.NewResponseController(w).SetWriteDeadline(a.allowance(int64(len(body))))
	}
	x.Status, x.Codec = http.StatusOK, reply.encoding
	x.Sent, _ = w.Write(body)
	return nil
}

// reply is one body in the making, in pooled buffers.
type reply struct {
	format                *backend.Format
	out                   *backend.Output
	compressor            *compress.Compressor
	encoded, compressed   *[]byte
	encoding, compressing time.Duration
	// tag is the ETag, and unchanged is true where the client has it.
	tag       string
	unchanged bool
}

func (p *reply) make(a *api, r *http.Request, from source) ([]byte, error) {
	value, err := from.value(a, r, p.format)
	if err != nil {
		return nil, err
	}
	p.encoded = buffers.Get()
	if *p.encoded, p.encoding, err = p.out.Encode(*p.encoded, value); err != nil {
		return nil, err
	}
	body := *p.encoded
	if payload, isSample := from.(sampleSource); isSample {
		if sent, found := p.format.Payloads[payload].Sent[r.PathValue(KeyName)]; found {
			body = sent
		}
	}
	if a.Config.ETag && a.NoCodec == nil {
		// The advised middleware hashes in the same way, so that both cost the same.
		sum := sha256.Sum256(body)
		p.tag = `W/"` + base64.RawURLEncoding.EncodeToString(sum[:16]) + `"`
		p.unchanged = strings.Contains(r.Header.Get("If-None-Match"), p.tag)
	}
	if p.unchanged || p.compressor.Name == compress.None {
		return body, nil
	}
	p.compressed = buffers.Get()
	start := time.Now()
	*p.compressed, err = p.compressor.Compress(*p.compressed, body)
	p.compressing = time.Since(start)
	return *p.compressed, err
}

func (p *reply) release() {
	for _, buf := range [...]*[]byte{p.compressed, p.encoded} {
		if buf != nil {
			buffers.Put(buf)
		}
	}
}
