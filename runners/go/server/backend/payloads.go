package backend

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/frames"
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
	// Sent maps a sample's position to what is sent in place of its encoding.
	Sent map[string][]byte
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
	sent, err := b.readSent(spec)
	if err != nil {
		return err
	}
	for _, f := range b.Formats {
		p := &Payload{Output: b.Output(f, m), Input: b.Input(f, m)}
		if f.Name == "json" {
			p.Sent = sent
		}
		for _, sample := range samples {
			p.samples = append(p.samples, sync.OnceValues(func() (any, error) { return p.Output.Ready(sample) }))
		}
		f.Payloads = append(f.Payloads, p)
	}
	return nil
}

func (b *Backend) readSent(spec contract.Payload) (map[string][]byte, error) {
	if !b.Config.AsSent || spec.Sent == "" {
		return nil, nil
	}
	texts, err := frames.ReadFile(spec.Sent)
	sent := map[string][]byte{}
	for i, text := range texts {
		sent[strconv.Itoa(i)] = text
	}
	return sent, err
}

// readSamples returns the plain values in a file of Protobuf messages.
func readSamples(m *codec.Message, path string) (samples []any, err error) {
	messages, err := frames.ReadFile(path)
	for _, message := range messages {
		sample, err := plainFromProtobuf(m, message)
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	return samples, err
}

func plainFromProtobuf(m *codec.Message, data []byte) (any, error) {
	message := m.Proto.New()
	if err := (proto.UnmarshalOptions{AllowPartial: true}).Unmarshal(data, message.(proto.Message)); err != nil {
		return nil, err
	}
	return m.Proto.ToPlain(message)
}
