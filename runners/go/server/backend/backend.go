// Package backend is the service's operations, on any transport and in any format.
package backend

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"whichwire/internal/format/compress"
	"whichwire/runners/go/codec"
	"whichwire/runners/go/server/binding"
	"whichwire/runners/go/server/contract"
	"whichwire/runners/go/server/formats"
	"whichwire/runners/go/server/inspect"
	"whichwire/runners/go/server/rules"
	"whichwire/runners/go/server/store"
)

// storeLibrary writes and reads the JSON in durable stores, whichever library serves clients.
const storeLibrary = "encoding/json"

// Backend is safe for concurrent use once its Inputs and Outputs are made.
type Backend struct {
	Config   *contract.Config
	Workload binding.Workload
	// Formats are those that have a library, in order of preference.
	Formats []*Format
	// Compressors is compress.All at the config's levels, and in its library.
	Compressors []compress.Compressor
	Store       store.Store
	// NoCodec is nil unless the service runs with no codec.
	NoCodec *ReplyCache

	root  any
	rules rules.Set
	views map[viewKey]*store.View
}

// Format is a wire format and the library chosen for it.
type Format struct {
	contract.Format
	Library codec.Library
	// Page and Record write the replies of list and get, and Body reads a bare record.
	Page, Record *Output
	Body         *Input
	// Payloads is in the order of the config's.
	Payloads []*Payload
}

// New loads data, which is the whole payload in Protobuf, and opens the store.
func New(ctx context.Context, config *contract.Config, w binding.Workload, libraries []codec.Library, data []byte, open store.Opener) (*Backend, error) {
	b := &Backend{Config: config, Workload: w, views: map[viewKey]*store.View{}}
	if config.Floor {
		b.NoCodec = &ReplyCache{replies: map[ReplyKey][]byte{}}
	}
	for _, c := range compress.All {
		b.Compressors = append(b.Compressors, c.With(config.Levels[c.Name], config.Compressor))
	}
	var err error
	if b.rules, err = rules.Compile(config.Rules); err != nil {
		return nil, err
	}
	seed, err := b.load(data)
	if err != nil {
		return nil, fmt.Errorf("reading the workload's data: %w", err)
	}
	for _, spec := range config.Formats {
		if library, found := choose(libraries, spec.Name, config.Libraries); found {
			f := &Format{Format: spec, Library: library}
			f.Page = b.storeOutput(f, contract.List, w.Root, b.page)
			f.Record = b.storeOutput(f, contract.Get, w.Record, func(records []any) any { return records[0] })
			f.Body = b.RecordInput(f, w.Record, binding.Body{})
			b.Formats = append(b.Formats, f)
		}
	}
	for i, payload := range config.Payloads {
		if err := b.addPayload(payload); err != nil {
			return nil, fmt.Errorf("reading payload %d: %w", i, err)
		}
	}
	library, _ := choose(libraries, "json", []string{storeLibrary})
	stored := library.Open(w.Record)
	b.Store, err = open(ctx, store.Options{
		Location: config.Store, Keyed: w.Plain.Key != nil, Seed: seed, MemoryBytes: config.Limits.MemoryBytes, Schema: config.Schema,
		Marshal:   func(plain any) ([]byte, error) { return encodePlain(stored, nil, plain) },
		Unmarshal: func(data []byte) (any, error) { return b.readStored(stored, data) },
	})
	if err == nil && contract.StoreKind(config.Store) == contract.MemoryStore {
		b.warm(ctx)
	}
	return b, err
}

func choose(libraries []codec.Library, format string, picks []string) (codec.Library, bool) {
	for _, name := range append(slices.Clone(picks), formats.ByName[format].Default, "") {
		for _, library := range libraries {
			if library.Format == format && (library.Name == name || name == "") {
				return library, true
			}
		}
	}
	return codec.Library{}, false
}

func (b *Backend) load(data []byte) ([]store.Record, error) {
	var err error
	if b.root, err = plainFromProtobuf(b.Workload.Root, data); err != nil {
		return nil, err
	}
	records := []any{b.root}
	if b.Workload.Split != nil {
		records = b.Workload.Split(b.root)
	}
	if len(records) != len(b.Config.Keys) {
		return nil, fmt.Errorf("it has %d records and %d keys", len(records), len(b.Config.Keys))
	}
	seed := make([]store.Record, len(records))
	for i, record := range records {
		seed[i] = store.Record{Key: b.Config.Keys[i], Value: record}
	}
	return seed, nil
}

// readStored rewrites a record that was written before the schema gained a list or an enum.
func (b *Backend) readStored(stored codec.Codec, data []byte) (plain any, err error) {
	defer codec.Catch(&err)
	if plain, err = decodePlain(stored, data); err != nil {
		return nil, err
	}
	var report inspect.Report
	if b.Workload.Plain.Inspect(plain, &report); !report.Unusual {
		return plain, nil
	}
	return b.Workload.Record.Normalize(plain)
}

func (b *Backend) page(records []any) any {
	switch {
	case b.Workload.Page != nil:
		return b.Workload.Page(b.root, records)
	case len(records) == 0:
		return b.root
	default:
		return records[0]
	}
}

// warm has the memory store build the ready values of the workload's own data, so that a first read
// costs no more than the rest. A failure shows again on the read itself.
func (b *Backend) warm(ctx context.Context) {
	const most = 10_000
	for _, f := range b.Formats {
		_, _ = b.Store.List(ctx, 0, math.MaxInt64, f.Page.view)
		for position := range min(len(b.Config.Keys), most) {
			_, _ = b.Store.List(ctx, int64(position), 1, f.Record.view)
		}
	}
}

func sameModel(a, b codec.Model) bool { return reflect.TypeOf(a.New()) == reflect.TypeOf(b.New()) }

func encodePlain(c codec.Codec, buf []byte, plain any) ([]byte, error) {
	value, err := c.FromPlain(plain)
	if err != nil {
		return nil, err
	}
	return c.Encode(buf, value)
}

func decodePlain(c codec.Codec, data []byte) (any, error) {
	value, err := c.Decode(data)
	if err != nil {
		return nil, err
	}
	return c.ToPlain(value)
}
