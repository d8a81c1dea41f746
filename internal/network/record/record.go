// Package record is a reverse proxy that writes what passes through it as a HAR, without credentials.
package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/input/secret"
	"whichwire/internal/network/target"
)

// grace is how long the calls in flight may take once the recording is stopped.
const grace = 2 * time.Second

// Recorder sends every request to its Target, whatever host the request names.
type Recorder struct {
	Target *target.Target
	File   *File
	// Warn is told once of each thing that goes wrong. The traffic goes on.
	Warn func(message string)

	upstream  *url.URL
	transport *http.Transport
	unsaved   sync.WaitGroup
	warned    sync.Map
	// saving guards File and masker.
	saving sync.Mutex
	masker *secret.Masker
}

// Serve records until ctx ends, and returns once every call is in the file.
func (r *Recorder) Serve(ctx context.Context, listener net.Listener) (err error) {
	if r.upstream, err = url.Parse(r.Target.URL("")); err != nil {
		return err
	}
	r.masker, r.transport = secret.NewMasker(), r.Target.Transport()
	// Over TLS an app would use HTTP/2 where the server offers it, and its headers would weigh far less.
	r.transport.Protocols.SetHTTP2(true)
	r.transport.MaxIdleConnsPerHost, r.transport.ExpectContinueTimeout = 100, time.Second
	r.transport.DialContext = dialPatiently
	defer r.transport.CloseIdleConnections()
	// Ending this context also ends the upgraded connections, which the server no longer tracks.
	calls, cutOff := context.WithCancel(context.Background())
	server := &http.Server{Handler: r, ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return calls }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_ = server.Shutdown(patience)
	cutOff()
	_ = server.Close()
	r.unsaved.Wait()
	return err
}

// silent takes the libraries' own logs, which quote URLs.
var silent = log.New(io.Discard, "", 0)

func (r *Recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.unsaved.Add(1)
	c := &call{transport: r.transport, started: time.Now(), method: request.Method, from: request.RemoteAddr}
	c.request.begin(fmt.Sprintf("%s %s HTTP/1.1\r\nHost: %s", request.Method, request.RequestURI, r.upstream.Host), request.Header, request.TransferEncoding)
	// A reply that breaks off ends the handler in a panic. Saving mustn't hold up the reply's end.
	defer func() {
		c.took = time.Since(c.started)
		go r.save(c)
	}()
	// By default, net/http reads the whole request before it lets a reply out, and guesses a missing Content-Type.
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header()["Content-Type"] = nil
	request = request.WithContext(c.stopwatch.Watch(request.Context()))
	c.request.ReadCloser, request.Body = request.Body, &c.request
	answeredEarly := false
	noteAnswer := func() {
		// What is left of the upload must never be read as the connection's next request.
		if answeredEarly = request.ContentLength != 0 && !c.request.ended.Load(); answeredEarly {
			w.Header().Set("Connection", "close")
		}
	}
	proxy := httputil.ReverseProxy{
		Transport: c, FlushInterval: -1, ErrorLog: silent,
		ModifyResponse: func(*http.Response) error {
			noteAnswer()
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, request *http.Request, err error) {
			noteAnswer()
			r.fail(w, request, err)
		},
		Rewrite: func(p *httputil.ProxyRequest) {
			// ReverseProxy has removed these, and the parts of the query that it can't parse.
			p.Out.URL.RawQuery = p.In.URL.RawQuery
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				if values, sent := p.In.Header[name]; sent {
					p.Out.Header[name] = values
				}
			}
			p.SetURL(r.upstream)
		},
	}
	proxy.ServeHTTP(w, request)
	if answeredEarly {
		finishUpload(control, request.Body)
	}
}

func (r *Recorder) fail(w http.ResponseWriter, request *http.Request, err error) {
	if request.Context().Err() == nil {
		r.warnOnce("unanswered", r.Target.Unanswered(err).Error())
	}
	w.WriteHeader(http.StatusBadGateway)
}

func (r *Recorder) warnOnce(kind, message string) {
	if _, told := r.warned.LoadOrStore(kind, true); !told {
		r.Warn(message)
	}
}

func (r *Recorder) save(c *call) {
	defer r.unsaved.Done()
	if c.url == nil { // the proxy refused the request
		return
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	entry, err := json.Marshal(r.entry(c), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = r.File.add(entry)
	}
	if errors.Is(err, errFull) {
		r.warnOnce("full", fmt.Sprintf("%v, so further calls pass unrecorded; stop, and record to another file", err))
	} else if err != nil {
		r.warnOnce("unwritten", fmt.Sprintf("a call wasn't recorded: %v; make room, or name another file", err))
	}
}
