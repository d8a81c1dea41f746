// Package fetch is the Go runner's fetch command. It is a program of its own, so that the codecs are timed
// in one without net/http and gRPC.
package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/codec"
	"whichwire/runners/go/harness"
)

// maxBody bounds what a server can make the runner hold, before and after decompression.
const maxBody = 1 << 30

type request struct {
	URL           string            `json:"url"`
	Headers       map[string]string `json:"headers"`
	NewConnection bool              `json:"new_connection"`
	route
	Upload string `json:"upload"`
	Level  int    `json:"level"`
	GRPC   string `json:"grpc"`
	Body   []byte `json:"body"`
}

type reply struct {
	Status       int           `json:"status"`
	Bytes        int           `json:"bytes"`
	Encode       time.Duration `json:"encode_ns"`
	Compress     time.Duration `json:"compress_ns"`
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

// fetcher keeps its buffers, because growing them anew would punish the larger format.
type fetcher struct {
	codec codec.Codec
	http  httpClient
	grpc  grpcClient
	// uploads holds the value in each file, and compressors each coding at each level.
	uploads                       map[string]any
	compressors                   map[coding]compress.Compressor
	encoded, compressed, inflated []byte
}

type coding struct {
	name  string
	level int
}

func newFetcher(c codec.Codec, format string) *fetcher {
	return &fetcher{codec: c, grpc: grpcClient{format: format}, uploads: map[string]any{}, compressors: map[coding]compress.Compressor{}}
}

// Main runs `fetch LIBRARY MESSAGE`.
func Main(libraries []codec.Library, messages []*codec.Message) {
	if err := run(libraries, messages, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(libraries []codec.Library, messages []*codec.Message, args []string) error {
	if len(args) != 3 || args[0] != "fetch" {
		return errors.New("usage: client fetch LIBRARY MESSAGE")
	}
	library, message, err := harness.Find(libraries, messages, args[1], args[2])
	if err != nil {
		return err
	}
	f := newFetcher(library.Open(message), library.Format)
	fmt.Println("ready")
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var answer reply
		if err := f.fetch(r, &answer); err != nil {
			answer.Error = err.Error()
		}
		if err := replies.Encode(answer); err != nil {
			return err
		}
	}
}

func (f *fetcher) fetch(r request, answer *reply) error {
	header := http.Header{}
	for name, value := range r.Headers {
		header.Set(name, value)
	}
	sent, err := f.requestBody(r, header, answer)
	if err != nil {
		return err
	}
	send := f.http.send
	if r.GRPC != "" {
		send = f.grpc.send
	}
	received, err := send(r, header, sent, answer)
	if err != nil {
		return err
	}
	if r.Upload != "" {
		answer.Bytes = len(sent)
		return nil
	}
	if answer.Bytes = len(received); answer.Status != http.StatusOK {
		return nil
	}
	return f.read(received, answer)
}

// requestBody returns what to send, encoded and compressed.
func (f *fetcher) requestBody(r request, header http.Header, answer *reply) (body []byte, err error) {
	body = r.Body
	if r.Upload != "" {
		if body, err = f.encode(r.Upload, answer); err != nil {
			return nil, err
		}
	}
	wanted := coding{strings.ToLower(header.Get("Content-Encoding")), r.Level}
	if r.GRPC != "" && wanted.name == "" {
		// A gRPC client asks for a compressed reply by compressing its request.
		wanted.name = header.Get("Accept-Encoding")
	}
	if wanted.name == "" || wanted.name == "identity" || r.GRPC != "" && len(body) == 0 {
		return body, nil
	}
	if _, made := f.compressors[wanted]; !made {
		usual, known := compress.Named(wanted.name)
		if answer.Unsupported = !known; !known {
			return nil, fmt.Errorf("the Go client can't apply the Content-Encoding %.40q", wanted.name)
		}
		f.compressors[wanted] = usual.With(wanted.level, "")
	}
	start := time.Now()
	f.compressed, err = f.compressors[wanted].Compress(f.compressed[:0], body)
	answer.Compress = time.Since(start)
	return f.compressed, err
}

func (f *fetcher) encode(path string, answer *reply) (_ []byte, err error) {
	value, decoded := f.uploads[path]
	if !decoded {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if value, err = f.codec.Decode(data); err != nil {
			return nil, fmt.Errorf("decoding the upload: %w", err)
		}
		f.uploads[path] = value
	}
	start := time.Now()
	if f.encoded, err = f.codec.Encode(f.encoded[:0], value); err != nil {
		return nil, fmt.Errorf("encoding: %w", err)
	}
	answer.Encode = time.Since(start)
	return f.encoded, nil
}

func (f *fetcher) read(data []byte, answer *reply) (err error) {
	if answer.Encoding != "" && answer.Encoding != "identity" {
		compressor, known := compress.Named(answer.Encoding)
		if answer.Unsupported = !known; !known {
			return fmt.Errorf("the Go client can't undo the Content-Encoding %.40q", answer.Encoding)
		}
		start := time.Now()
		if f.inflated, err = compressor.Decompress(f.inflated[:0], data, maxBody); err != nil {
			return fmt.Errorf("decompressing: %w", err)
		}
		data, answer.Decompress = f.inflated, time.Since(start)
	}
	decode := harness.FullRead(f.codec)
	start := time.Now()
	if _, err := decode(data); err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	answer.Decode = time.Since(start)
	return nil
}
