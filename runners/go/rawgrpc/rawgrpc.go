// Package rawgrpc makes grpc-go carry messages that are already encoded and compressed, and hand replies
// over as they came. A caller can thus time each step by itself, or skip it.
package rawgrpc

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
)

// Gzip is the one compression that grpc-go ships.
const Gzip = "gzip"

// DialOptions are what a connection needs to carry a Call.
//
//nolint:staticcheck // Only the older options are per connection, and grpc-go keeps them throughout 1.x.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithCompressor(sentAsIs{}), grpc.WithDecompressor(keptAsIs{}),
		grpc.WithNoProxy(), grpc.WithDisableRetry(), grpc.WithDisableServiceConfig(),
	}
}

// Call is a request's HTTP headers in gRPC's terms. Invoke it with a *Message each way.
type Call struct {
	Options  []grpc.CallOption
	Metadata metadata.MD
	// Compressed is true where a request that isn't empty must be gzip. A server then compresses its reply too.
	Compressed bool
}

// NewCall reads the content subtype from a Content-Type of application/grpc+NAME, or else takes the one
// given. Accept-Encoding or Content-Encoding names the compression, and the other headers are metadata.
func NewCall(header http.Header, subtype string) (Call, error) {
	call := Call{Metadata: metadata.MD{}}
	for name, values := range header {
		switch http.CanonicalHeaderKey(name) {
		case "Accept":
		case "Host":
			call.Options = append(call.Options, grpc.CallAuthority(values[0]))
		case "Content-Type":
			if named, found := strings.CutPrefix(values[0], "application/grpc+"); found {
				subtype = named
			}
		case "Accept-Encoding", "Content-Encoding":
			if values[0] != Gzip && values[0] != encoding.Identity {
				return call, fmt.Errorf("gRPC compresses only with gzip, not %.40q", values[0])
			}
			call.Compressed = call.Compressed || values[0] == Gzip
		default:
			call.Metadata.Append(name, values...)
		}
	}
	call.Options = append(call.Options, grpc.ForceCodecV2(Codec(subtype)), grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if !call.Compressed {
		call.Options = append(call.Options, grpc.UseCompressor(encoding.Identity))
	}
	return call, nil
}

// Message is a request or a reply as it is on the wire, without gRPC's five bytes of framing.
type Message struct {
	// Body is appended to by a reply, unless Drop is true.
	Body []byte
	Drop bool
	// Length and Encoding describe a reply. Encoding is Gzip or empty.
	Length   int
	Encoding string
}

// Codec passes a *Message through. Its name is the content subtype.
type Codec string

// Name is part of encoding.CodecV2, as are Marshal and Unmarshal.
func (c Codec) Name() string { return string(c) }

// Marshal returns the body without copying it.
func (Codec) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.(*Message).Body)}, nil
}

// gzipMagic stands in for the frame's flag, which grpc-go doesn't show a codec. No message in any of our
// formats starts with it.
var gzipMagic = []byte{0x1f, 0x8b, 8}

// Unmarshal measures a reply, and copies it unless it is to be dropped.
func (Codec) Unmarshal(data mem.BufferSlice, v any) error {
	m := v.(*Message)
	m.Length = data.Len()
	if len(data) > 0 && bytes.HasPrefix(data[0].ReadOnlyData(), gzipMagic) {
		m.Encoding = Gzip
	}
	if !m.Drop {
		for _, part := range data {
			m.Body = append(m.Body, part.ReadOnlyData()...)
		}
	}
	return nil
}

// sentAsIs and keptAsIs go by gzip's name, and leave the bytes alone.
type (
	sentAsIs struct{}
	keptAsIs struct{}
)

func (sentAsIs) Type() string { return Gzip }
func (keptAsIs) Type() string { return Gzip }

func (sentAsIs) Do(w io.Writer, compressed []byte) error {
	_, err := w.Write(compressed)
	return err
}

// Do makes one allocation: growing a buffer would punish the larger format.
func (keptAsIs) Do(r io.Reader) ([]byte, error) {
	compressed := make([]byte, r.(*mem.Reader).Remaining())
	_, err := io.ReadFull(r, compressed)
	return compressed, err
}
