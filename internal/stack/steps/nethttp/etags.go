package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"
)

var taggedTypes = regexp.MustCompile(`[/+-](json|cbor|msgpack|protobuf)\b`)

// WithETags answers 304 where the client already has the reply. The handler still runs.
func WithETags(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Header.Get("Upgrade") != "" {
			next.ServeHTTP(w, r)
			return
		}
		held := &heldReply{ResponseWriter: w}
		next.ServeHTTP(held, r)
		if held.body == nil {
			return
		}
		sum := sha256.Sum256(held.body.Bytes())
		tag := `W/"` + base64.RawURLEncoding.EncodeToString(sum[:16]) + `"`
		w.Header().Set("ETag", tag)
		if w.Header().Get("Cache-Control") == "" {
			w.Header().Set("Cache-Control", "private, no-cache")
		}
		if strings.Contains(r.Header.Get("If-None-Match"), tag) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		_, _ = w.Write(held.body.Bytes())
	})
}

// heldReply keeps the body of a 200 until the handler ends, unless the handler flushes it.
type heldReply struct {
	http.ResponseWriter
	started bool
	body    *bytes.Buffer
}

func (h *heldReply) WriteHeader(status int) {
	if h.started {
		return
	}
	h.started = status >= http.StatusOK
	if status == http.StatusOK && h.Header().Get("ETag") == "" && taggedTypes.MatchString(h.Header().Get("Content-Type")) {
		h.body = new(bytes.Buffer)
		return
	}
	h.ResponseWriter.WriteHeader(status)
}

func (h *heldReply) Write(p []byte) (int, error) {
	h.WriteHeader(http.StatusOK)
	if h.body != nil {
		return h.body.Write(p)
	}
	return h.ResponseWriter.Write(p)
}

func (h *heldReply) Flush() {
	h.started = true
	if h.body != nil {
		_, _ = h.ResponseWriter.Write(h.body.Bytes())
		h.body = nil
	}
	_ = http.NewResponseController(h.ResponseWriter).Flush()
}

func (h *heldReply) Unwrap() http.ResponseWriter { return h.ResponseWriter }
