package exchange

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
)

// ErrWrongValues means that a reply decoded, but not to the payload's values.
var ErrWrongValues = errors.New("wrong values")

// Check sends the exchange's first request. The reply to a read must hold the payload's first value.
func (e Exchange) Check(ctx context.Context, to loadgen.Endpoint, first loadgen.Request) (loadgen.Reply, error) {
	reply, err := loadgen.Probe(ctx, to, first, loadgen.DefaultTimeout)
	if err != nil || !e.Reads() {
		return reply, err
	}
	body, err := Decompress(reply)
	key := replyKey{e.Payload.Name, e.Setup.Format, e.Setup.Transport, sha256.Sum256(body)}
	passed := cmp.Or(e.Passed, new(sync.Map))
	var got schema.Value
	if err == nil {
		if _, known := passed.Load(key); known {
			return reply, nil
		}
		got, err = e.decode(body)
	}
	if err != nil {
		// The decoder's own words may quote the user's records.
		return reply, fmt.Errorf("the reply for %s doesn't decode as %s", e.Payload.Name, e.Setup.Format)
	}
	if err := schema.Diff(e.Payload.Message, e.Payload.Values[0], got); err != nil {
		return reply, fmt.Errorf("the reply for %s has %w: %w", e.Payload.Name, ErrWrongValues, err)
	}
	passed.Store(key, true)
	return reply, nil
}

// Revalidating turns requests into those of a client that has their replies already.
func Revalidating(ctx context.Context, to loadgen.Endpoint, requests []loadgen.Request) error {
	for i := range requests {
		reply, err := loadgen.Probe(ctx, to, requests[i], loadgen.DefaultTimeout)
		if err != nil {
			return err
		}
		requests[i].Header.Set("If-None-Match", reply.ETag)
		// A browser would otherwise add no-cache, which makes Express send the whole reply.
		requests[i].Header.Set("Cache-Control", "max-age=0")
		requests[i].Expect = loadgen.Expect{NotModified: true}
	}
	return nil
}

type replyKey struct {
	payload, format, transport string
	body                       [sha256.Size]byte
}

// decode returns the payload's value from the body of the reply to a read.
func (e Exchange) decode(body []byte) (schema.Value, error) {
	f, _ := format.Named(e.Setup.Format)
	if e.Setup.Transport != results.GRPC {
		return f.Decode(e.Payload.Message, body)
	}
	call, err := server.GRPCCall(e.Workload, e.Operation, e.Payload)
	if err != nil {
		return schema.Value{}, err
	}
	value, err := f.Decode(call.Reply, body)
	return call.Result.Get(value), err
}

// Decompress returns a reply's body with its Content-Encoding undone.
func Decompress(reply loadgen.Reply) ([]byte, error) {
	// This is past any payload that an input can hold, in any format.
	const most = 1 << 30
	compressor, known := compress.Named(cmp.Or(reply.Encoding, compress.None))
	if !known {
		return nil, errors.New("unknown Content-Encoding")
	}
	return compressor.Decompress(nil, reply.Body, most)
}
