package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// verify sends each step's first request and compares the reply's values with the workload's. It
// narrows the checks of a step that always gets that same reply.
func (s *tester) verify(t *trial) error {
	for i, step := range t.Steps {
		reply, err := t.probe(s.ctx, step)
		if err != nil {
			return err
		}
		if t.setting.writes() {
			continue
		}
		payload := t.setting.Payloads[i]
		got, err := s.decode(t, payload, reply)
		if err != nil {
			return fmt.Errorf("the reply for %s doesn't decode as %s", payload.Name, t.format)
		}
		if err := schema.Diff(payload.Message, payload.Values[0], got); err != nil {
			if contract.StoreKind(s.Store) != contract.MemoryStore {
				return fmt.Errorf("%s isn't the workload's; if the store holds other records, use an empty one: %w", payload.Name, err)
			}
			return fmt.Errorf("the reply for %s has wrong values: %w", payload.Name, err)
		}
		if len(step.Requests) > 1 {
			continue
		}
		if t.compression != compress.None && reply.Encoding == "" {
			s.warn("not-compressed", "The service left %s uncompressed in %s, since the reply is small.", payload.Name, t.format)
		}
		step.Requests[0].Expect.Encoding = reply.Encoding
		// The order of a map's keys may vary between replies, and so may what depends on that order.
		if reply.Encoding == "" && !hasMap(payload.Message, map[*schema.Message]bool{}) {
			step.Requests[0].Expect.Length = len(reply.Body)
		}
	}
	return nil
}

func (t *trial) probe(ctx context.Context, step loadgen.Step) (loadgen.Reply, error) {
	// The load's time-out may be meant to be missed; the probe's is not.
	return loadgen.Probe(ctx, t.Endpoint, step.Requests[0], max(t.Timeout, loadgen.DefaultTimeout))
}

// decode returns the payload's value from the reply to a read.
func (s *tester) decode(t *trial, payload workload.Payload, reply loadgen.Reply) (schema.Value, error) {
	f, _ := format.Named(t.format)
	compressor, known := compress.Named(cmp.Or(reply.Encoding, compress.None))
	if !known {
		return schema.Value{}, errors.New("unknown Content-Encoding")
	}
	body, err := compressor.Decompress(nil, reply.Body, 0)
	if err != nil {
		return schema.Value{}, err
	}
	if t.Transport != loadgen.GRPC {
		return f.Decode(payload.Message, body)
	}
	call, err := t.setting.grpcCall(s.workload, payload)
	if err != nil {
		return schema.Value{}, err
	}
	value, err := f.Decode(call.Reply, body)
	for _, field := range call.Result {
		value = value.Get(field)
	}
	return value, err
}

func hasMap(m *schema.Message, seen map[*schema.Message]bool) bool {
	if m == nil || seen[m] {
		return false
	}
	seen[m] = true
	for _, f := range m.Fields {
		if f.IsMap() || hasMap(f.Message, seen) {
			return true
		}
	}
	return false
}
