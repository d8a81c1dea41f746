package grpcapi

import (
	"slices"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"

	"whichwire/runners/go/server/buffers"
)

// A pooled frame is a message's bytes in a buffer from the pool, and a kept one is bytes that outlive the call.
type (
	pooledFrame struct{ bytes *[]byte }
	keptFrame   []byte
)

// passThrough leaves frames to the methods, which know the call's format. The messages of the health
// and reflection services go to gRPC's own codec.
type passThrough struct{ encoding.CodecV2 }

func newPassThrough() passThrough { return passThrough{encoding.GetCodecV2(proto.Name)} }

func (c passThrough) Marshal(message any) (mem.BufferSlice, error) {
	switch frame := message.(type) {
	case pooledFrame:
		return mem.BufferSlice{mem.NewBuffer(frame.bytes, pool{})}, nil
	case keptFrame:
		return mem.BufferSlice{mem.SliceBuffer(frame)}, nil
	default:
		return c.CodecV2.Marshal(message)
	}
}

func (c passThrough) Unmarshal(data mem.BufferSlice, message any) error {
	frame, ours := message.(pooledFrame)
	if !ours {
		return c.CodecV2.Unmarshal(data, message)
	}
	*frame.bytes = slices.Grow(*frame.bytes, data.Len())[:data.Len()]
	data.CopyTo(*frame.bytes)
	return nil
}

// pool lets gRPC return a reply's buffer once it is on the wire.
type pool struct{}

func (pool) Get(length int) *[]byte {
	buf := buffers.Get()
	*buf = slices.Grow(*buf, length)[:length]
	return buf
}

func (pool) Put(buf *[]byte) { buffers.Put(buf) }
