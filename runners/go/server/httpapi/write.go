package httpapi

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/problem"
)

// A compressed body may grow to the larger of these, so that a few bytes can't cost megabytes.
const (
	maxExpansion = 200
	minInflated  = 256 << 10
)

func (a *api) save(w http.ResponseWriter, r *http.Request, x *exchange) error {
	body := buffers.Get()
	defer buffers.Put(body)
	if _, err := a.receive(w, r, x, body, minInflated); err != nil {
		return err
	}
	x.Status = http.StatusCreated
	if a.NoCodec == nil {
		receipt, err := a.Save(r.Context(), x.format.Body, *body)
		if x.Codec = receipt.Decode; err != nil {
			return err
		}
		if !receipt.Created {
			x.Status = http.StatusOK
		}
		w.Header()["Location"] = []string{a.recordPath(receipt.Record.Key)}
	}
	w.WriteHeader(x.Status)
	return nil
}

func (a *api) validate(w http.ResponseWriter, r *http.Request, x *exchange) error {
	body := buffers.Get()
	defer buffers.Put(body)
	if _, err := a.receive(w, r, x, body, minInflated); err != nil {
		return err
	}
	if a.NoCodec == nil {
		receipt, err := a.Validate(x.format.Body, *body, false)
		if x.Codec = receipt.Decode; err != nil {
			return err
		}
	}
	x.Status = http.StatusNoContent
	w.WriteHeader(x.Status)
	return nil
}

func (a *api) recordPath(key string) string {
	segment := url.PathEscape(key)
	if key == "." || key == ".." {
		segment = strings.Repeat("%2E", len(key))
	}
	return a.keyPrefix + segment + a.keySuffix
}

// receive finds the body's format, and reads it into body with any compression undone. It returns the time
// that the undoing took. However small, a compressed body may grow to mayInflate bytes.
func (a *api) receive(w http.ResponseWriter, r *http.Request, x *exchange, body *[]byte, mayInflate int) (time.Duration, error) {
	if x.format = a.formatOf(r.Header["Content-Type"]); x.format == nil {
		w.Header().Set("Accept", strings.Join(a.usualTypes, ", "))
		return 0, problem.Offering(http.StatusUnsupportedMediaType, "Content-Type names no format that the service reads", a.usualTypes)
	}
	coding := 0
	if names := r.Header["Content-Encoding"]; len(names) > 0 {
		if coding = slices.Index(a.codingNames, strings.ToLower(strings.Join(names, ","))); coding < 0 {
			w.Header().Set("Accept-Encoding", strings.Join(a.codingNames, ", "))
			return 0, problem.Offering(http.StatusUnsupportedMediaType, "Content-Encoding names no coding that the service reads", a.codingNames)
		}
	}
	err := a.readBody(w, r, body)
	if x.Received = len(*body); err != nil || coding == 0 {
		return 0, err
	}
	start := time.Now()
	err = inflate(a.Compressors[coding], body, min(a.Config.Limits.BodyBytes, max(mayInflate, maxExpansion*len(*body))))
	return time.Since(start), err
}

func (a *api) formatOf(contentType []string) *backend.Format {
	if len(contentType) == 0 {
		return nil
	}
	if f := a.formats[contentType[0]]; f != nil {
		return f
	}
	mediaType, _, _ := strings.Cut(contentType[0], ";")
	return a.formats[strings.ToLower(strings.TrimSpace(mediaType))]
}

// readBody grows the buffer as bytes arrive, and never by the length that the client declares.
func (a *api) readBody(w http.ResponseWriter, r *http.Request, body *[]byte) error {
	limit := a.Config.Limits.BodyBytes
	tooLarge := func() error {
		return problem.New(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes; send less, or raise --max-body", limit)
	}
	if r.ContentLength > int64(limit) {
		return tooLarge()
	}
	for earned := 0; ; {
		if len(*body) == cap(*body) {
			*body = slices.Grow(*body, len(*body))
		}
		n, err := r.Body.Read((*body)[len(*body):cap(*body)])
		*body = (*body)[:len(*body)+n]
		switch {
		case len(*body) > limit:
			return tooLarge()
		case err == io.EOF:
			return nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return problem.New(http.StatusRequestTimeout, "the body came too slowly")
		case err != nil:
			return problem.New(http.StatusBadRequest, "the body can't be read: %v", err)
		case len(*body) > earned+allowanceBytes/4:
			earned = len(*body)
			control := http.NewResponseController(w)
			_ = control.SetReadDeadline(a.allowance(0))
			_ = control.SetWriteDeadline(a.allowance(allowanceBytes))
		}
	}
}

func inflate(c compress.Compressor, body *[]byte, limit int) error {
	spare := buffers.Get()
	defer buffers.Put(spare)
	inflated, err := c.Decompress(*spare, *body, limit)
	if errors.Is(err, compress.ErrTooLarge) {
		return problem.New(http.StatusRequestEntityTooLarge, "once decompressed, the body is over the limit of %d bytes; send less, or send it uncompressed", limit)
	} else if err != nil {
		return problem.New(http.StatusBadRequest, "the body isn't %s: %v", c.Name, err)
	}
	*body, *spare = inflated, *body
	return nil
}
