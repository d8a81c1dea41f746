package httpapi

import (
	"net/http"
	"strconv"

	"whichwire/runners/go/server/backend"
	"whichwire/runners/go/server/buffers"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/metrics"
)

func (a *api) payloadRoutes() (routes []Route) {
	for i := range a.Config.Payloads {
		path := contract.PayloadsPath + "/" + strconv.Itoa(i)
		get := func(w http.ResponseWriter, r *http.Request, x *exchange) error {
			return a.read(w, r, x, sampleSource(i))
		}
		accept := func(w http.ResponseWriter, r *http.Request, x *exchange) error {
			if err := a.accept(w, r, x, i); err != nil {
				return err
			}
			x.Status = http.StatusNoContent
			w.WriteHeader(x.Status)
			return nil
		}
		routes = append(routes,
			Route{http.MethodGet, path + "/" + KeySegment, a.observed(contract.Get, get)},
			Route{http.MethodPost, path, a.observed(contract.Accept, accept)})
	}
	return routes
}

// sampleSource is the position of a payload, whose sample the path names.
type sampleSource int

func (s sampleSource) output(f *backend.Format) *backend.Output { return f.Payloads[s].Output }

func (s sampleSource) value(_ *api, r *http.Request, f *backend.Format) (any, error) {
	return f.Payloads[s].Sample(r.PathValue(KeyName))
}

// accept decodes the body as the payload at a position, and says in Server-Timing what that took.
func (a *api) accept(w http.ResponseWriter, r *http.Request, x *exchange, payload int) error {
	body := buffers.Get()
	defer buffers.Put(body)
	// The user's own upload must be taken however well it compresses.
	decompressing, err := a.receive(w, r, x, body, a.Config.Limits.BodyBytes)
	if err != nil {
		return err
	}
	if a.NoCodec == nil {
		if x.Codec, err = x.format.Payloads[payload].Accept(*body); err != nil {
			return err
		}
	}
	timing := metrics.AppendTiming(make([]byte, 0, 64), "decode", x.Codec)
	if decompressing > 0 {
		timing = metrics.AppendTiming(timing, "decompress", decompressing)
	}
	w.Header()["Server-Timing"] = []string{string(timing)}
	return nil
}
