package backend

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/problem"
	"whichwire/runners/go/server/store"
)

// Payload is one of the config's payloads in one format.
type Payload struct {
	Output *Output
	Input  *Input
	// samples return the values that Output takes. Each is made once, at first use.
	samples []func() (any, error)
}

// Samples counts the payload's samples.
func (p *Payload) Samples() int { return len(p.samples) }

// Sample returns the sample at a position, ready for Output to encode.
func (p *Payload) Sample(position string) (any, error) {
	i, valid := store.Position(position)
	if !valid || i >= int64(len(p.samples)) {
		return nil, problem.New(http.StatusNotFound, "there is no sample %q; ask for 0 to %d", position, len(p.samples)-1)
	}
	return p.samples[i]()
}

// Accept decodes a body until every field is usable, and returns the time that it took.
func (p *Payload) Accept(body []byte) (time.Duration, error) {
	return p.Input.timed(func() error { return p.Input.readAll(body) })
}

func (b *Backend) addPayload(spec contract.Payload) error {
	i := slices.IndexFunc(b.Workload.Messages, func(m *codec.Message) bool { return m.Name == spec.Message })
	if i < 0 {
		return fmt.Errorf("the server has no message %s", spec.Message)
	}
	m := b.Workload.Messages[i]
	samples, err := readSamples(m, spec.Data["protobuf"])
	if err != nil {
		return err
	}
	for _, f := range b.Formats {
		p := &Payload{Output: b.Output(f, m), Input: b.Input(f, m)}
		for _, sample := range samples {
			p.samples = append(p.samples, sync.OnceValues(func() (any, error) { return p.Output.Ready(sample) }))
		}
		f.Payloads = append(f.Payloads, p)
	}
	return nil
}

// readSamples returns the plain values in a file of Protobuf messages, each after its length.
func readSamples(m *codec.Message, path string) (samples []any, err error) {
	rest, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		end := 4 + binary.LittleEndian.Uint32(rest)
		sample, err := plainFromProtobuf(m, rest[4:end])
		if err != nil {
			return nil, err
		}
		samples, rest = append(samples, sample), rest[end:]
	}
	return samples, nil
}

func plainFromProtobuf(m *codec.Message, data []byte) (any, error) {
	message := m.Proto.New()
	if err := (proto.UnmarshalOptions{AllowPartial: true}).Unmarshal(data, message.(proto.Message)); err != nil {
		return nil, err
	}
	return m.Proto.ToPlain(message)
}
