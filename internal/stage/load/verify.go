package load

import (
	"errors"
	"fmt"

	"whichwire/internal/format/compress"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/stage/exchange"
	"whichwire/runners/go/server/contract"
)

// verify sends each step's first request and compares the reply's values with the workload's. It
// narrows the checks of a step that always gets that same reply.
func (s *tester) verify(t *trial) error {
	for i, step := range t.Steps {
		e := t.setting.exchange(s.workload, i, t.variant.Setup)
		reply, err := e.Check(s.ctx, t.Endpoint, step.Requests[0])
		if errors.Is(err, exchange.ErrWrongValues) && contract.StoreKind(s.Service.Store) != contract.MemoryStore {
			return fmt.Errorf("%w; if the store holds other records, use an empty one", err)
		} else if err != nil {
			return err
		}
		if t.variant.Validation == results.NotModified {
			return exchange.Revalidating(s.ctx, t.Endpoint, step.Requests)
		}
		if !e.Reads() || len(step.Requests) > 1 {
			continue
		}
		if t.variant.Compression != compress.None && reply.Encoding == "" && len(t.Steps) == 1 {
			s.warn("not-compressed", "The service left %s uncompressed, since the reply is small.", e.Payload.Name)
		}
		step.Requests[0].Expect.Encoding = reply.Encoding
		// The order of a map's keys may vary between replies, and so may what depends on that order.
		if reply.Encoding == "" && !hasMap(e.Payload.Message, map[*schema.Message]bool{}) {
			step.Requests[0].Expect.Length = len(reply.Body)
		}
	}
	return nil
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
