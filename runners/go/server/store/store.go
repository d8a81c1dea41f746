// Package store is what the service needs of a store, and the one that lives in memory.
package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Store keeps records in the order in which they were first saved. It is safe for concurrent use.
// An error other than this package's means that the store is down.
type Store interface {
	// Save appends a record, or replaces in place the one with the same key. A durable store returns
	// only once the record would outlive a crash.
	Save(ctx context.Context, record Record) (key string, created bool, err error)
	Get(ctx context.Context, key string, view *View) (any, error)
	// List gives the view at most limit records. Past the end it gives it none.
	List(ctx context.Context, start, limit int64, view *View) (any, error)
	Count(ctx context.Context) (int64, error)
	Ping(ctx context.Context) error
	Close() error
}

// The errors that don't mean an outage.
var (
	ErrNotFound = errors.New("no such record")
	ErrFull     = errors.New("the memory store is full")
	// ErrUnfit wraps the reason why this store can't hold a record.
	ErrUnfit = errors.New("the store can't hold this record")
)

// Record is a value that nobody changes any more.
type Record struct {
	// Key is ignored where records are known by position.
	Key   string
	Value any
	// ToPlain converts Value. It is nil where Value is plain already.
	ToPlain func(any) (any, error)
	// Bytes is about the memory that Value holds.
	Bytes int
}

// Plain returns the record as the plain model.
func (r Record) Plain() (any, error) {
	if r.ToPlain == nil {
		return r.Value, nil
	}
	return r.ToPlain(r.Value)
}

// View makes, from plain records, the value that a library encodes. A store may keep the result under
// the View's address.
type View struct {
	Build func(records []any) (any, error)
}

// Options are what any store is opened with.
type Options struct {
	// Location is the --store flag's value.
	Location string
	// Keyed is false where records are known by position.
	Keyed bool
	// Seed is the workload's data, which a new store starts with. Keys may repeat in it.
	Seed []Record
	// MemoryBytes bounds what saves may add to the memory store.
	MemoryBytes int64

	// Schema is contract.Config's. Marshal and Unmarshal turn a plain record into JSON and back.
	Schema    []string
	Marshal   func(plain any) ([]byte, error)
	Unmarshal func(data []byte) (any, error)
}

// Opener opens one kind of store.
type Opener func(ctx context.Context, options Options) (Store, error)

// JSON returns a record as the durable stores hold it.
func (o Options) JSON(record Record) ([]byte, error) {
	plain, err := record.Plain()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	data, err := o.Marshal(plain)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	return data, nil
}

// Position reads the key of a record that is known by position. Each position has one spelling.
func Position(key string) (int64, bool) {
	n, err := strconv.ParseInt(key, 10, 64)
	return n, err == nil && n >= 0 && key[0] != '+' && key[0] != '-' && (key[0] != '0' || len(key) == 1)
}

// Version is the layout of the durable stores that this code reads and writes.
const Version = 1

// Header is what a durable store says about itself.
type Header struct {
	Version int      `json:"version" bson:"version"`
	Schema  []string `json:"schema" bson:"schema"`
}

// Admit refuses a store that would be misread under schema. New fields and enum values are fine, and so
// is a type that holds all that the stored one did.
func (h Header) Admit(schema []string) error {
	if h.Version != Version {
		return fmt.Errorf("the store has format version %d, and this whichwire reads version %d; use the whichwire that wrote it, or a new store", h.Version, Version)
	}
	has := func(fact string) bool {
		_, found := slices.BinarySearch(schema, fact)
		return found
	}
	// nowMaps holds the stored types whose place a map of strings has taken. It reads their members that are strings.
	nowMaps := map[string]bool{}
	for _, fact := range h.Schema {
		if field, kind := splitFact(fact); has(field+stringMap) && slices.ContainsFunc(h.Schema, isMemberOf(kind)) {
			nowMaps[kind] = true
		}
	}
	for _, fact := range h.Schema {
		field, kind := splitFact(fact)
		owner, _, _ := strings.Cut(field, ".")
		wider := strings.Replace(kind, "int32", "int64", 1)
		isRead := has(fact) || has(field+wider) || has(field+"optional "+kind) || has(field+"optional "+wider)
		isMapped := nowMaps[kind] && has(field+stringMap) || nowMaps[owner] && strings.TrimPrefix(kind, "optional ") == "string"
		if !isRead && !isMapped {
			return fmt.Errorf("the store holds records of another schema: it has `%s`, and this workload doesn't; use the schema that wrote it, or a new store", fact)
		}
	}
	return nil
}

const stringMap = "map from string to string"

// splitFact parts a line such as `Order."id": int32` before its type.
func splitFact(fact string) (field, kind string) {
	at := strings.LastIndex(fact, ": ")
	if at < 0 {
		return fact, ""
	}
	return fact[:at+2], fact[at+2:]
}

func isMemberOf(message string) func(fact string) bool {
	return func(fact string) bool { return strings.HasPrefix(fact, message+".") }
}
