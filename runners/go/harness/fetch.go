package harness

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/codec"
)

// maxBody bounds what a server can make the runner hold, before and after decompression.
const maxBody = 1 << 30

type fetchRequest struct {
	URL           string            `json:"url"`
	Headers       map[string]string `json:"headers"`
	NewConnection bool              `json:"new_connection"`
	RootCA        string            `json:"root_ca"`
	ConnectTo     string            `json:"connect_to"`
}

type fetchReply struct {
	Status       int           `json:"status"`
	Bytes        int           `json:"bytes"`
	Connect      time.Duration `json:"connect_ns"`
	TLS          time.Duration `json:"tls_ns"`
	Request      time.Duration `json:"request_ns"`
	Decompress   time.Duration `json:"decompress_ns"`
	Decode       time.Duration `json:"decode_ns"`
	ContentType  string        `json:"content_type"`
	Encoding     string        `json:"content_encoding"`
	ServerTiming string        `json:"server_timing"`
	Error        string        `json:"error,omitempty"`
	Unsupported  bool          `json:"unsupported,omitempty"`
}

// route is what a kept connection must share with the next request.
type route struct{ rootCA, connectTo string }

// fetcher keeps its buffers, because growing them anew would punish the larger format.
type fetcher struct {
	decode    func([]byte) (uint64, error)
	transport *http.Transport
	route     route
	body      bytes.Buffer
	inflated  []byte
}

func fetch(c codec.Codec) error {
	f := fetcher{decode: fullRead(c)}
	fmt.Println("ready")
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request fetchRequest
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var reply fetchReply
		if err := f.get(request, &reply); err != nil {
			reply.Error = err.Error()
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
}

func (f *fetcher) prepareTransport(request fetchRequest) error {
	wanted := route{request.RootCA, request.ConnectTo}
	if f.transport != nil && !request.NewConnection && wanted == f.route {
		return nil
	}
	if f.transport != nil {
		f.transport.CloseIdleConnections()
	}
	config := &tls.Config{}
	if request.RootCA != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(request.RootCA)) {
			return errors.New("root_ca holds no PEM certificate")
		}
	}
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, cmp.Or(wanted.connectTo, address))
	}
	f.transport, f.route = &http.Transport{DisableCompression: true, TLSClientConfig: config, DialContext: dial}, wanted
	return nil
}

func (f *fetcher) get(request fetchRequest, reply *fetchReply) error {
	if err := f.prepareTransport(request); err != nil {
		return err
	}
	var connect, handshake span
	ctx := httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{
		ConnectStart:      func(_, _ string) { connect.begin() },
		ConnectDone:       func(_, _ string, _ error) { connect.end() },
		TLSHandshakeStart: handshake.begin,
		TLSHandshakeDone:  func(tls.ConnectionState, error) { handshake.end() },
	})
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil)
	if err != nil {
		return errors.New("the URL is malformed") // the parser's message could quote a password
	}
	for name, value := range request.Headers {
		get.Header.Set(name, value)
	}
	if host := get.Header.Get("Host"); host != "" {
		get.Host = host
	}
	if user := get.URL.User; user != nil && get.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		get.SetBasicAuth(user.Username(), password)
	}

	start := time.Now()
	response, err := f.transport.RoundTrip(get)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	f.body.Reset()
	if _, err := f.body.ReadFrom(io.LimitReader(response.Body, maxBody+1)); err != nil {
		return err
	}
	*reply = fetchReply{
		Request: time.Since(start), Connect: connect.length(), TLS: handshake.length(),
		Status: response.StatusCode, Bytes: f.body.Len(), ContentType: response.Header.Get("Content-Type"),
		Encoding:     strings.ToLower(response.Header.Get("Content-Encoding")),
		ServerTiming: strings.Join(response.Header.Values("Server-Timing"), ", "),
	}
	if f.body.Len() > maxBody {
		return errors.New("the reply is larger than 1 GiB")
	}
	if response.StatusCode != http.StatusOK {
		return nil
	}
	return f.read(reply)
}

func (f *fetcher) read(reply *fetchReply) (err error) {
	data := f.body.Bytes()
	if reply.Encoding != "" && reply.Encoding != "identity" {
		compressor, known := compress.Named(reply.Encoding)
		if reply.Unsupported = !known; !known {
			return fmt.Errorf("the Go client can't undo the Content-Encoding %.40q", reply.Encoding)
		}
		start := time.Now()
		if f.inflated, err = compressor.Decompress(f.inflated[:0], data, maxBody); err != nil {
			return fmt.Errorf("decompressing: %w", err)
		}
		data, reply.Decompress = f.inflated, time.Since(start)
	}
	start := time.Now()
	if _, err := f.decode(data); err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	reply.Decode = time.Since(start)
	return nil
}

// span times a phase of a connection, whose callbacks may come from other goroutines.
type span struct{ from, to atomic.Int64 }

var epoch = time.Now()

func (s *span) begin()                { s.from.CompareAndSwap(0, int64(time.Since(epoch))) }
func (s *span) end()                  { s.to.Store(int64(time.Since(epoch))) }
func (s *span) length() time.Duration { return time.Duration(max(0, s.to.Load()-s.from.Load())) }
