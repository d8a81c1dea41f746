package store

import (
	"context"
	"strconv"
	"sync"
)

const (
	// entryBytes is what the store itself spends on each record.
	entryBytes = 128
	// The ready values may hold each record this many times over, which covers every view of it.
	readyCopies = 12
)

// memory keeps each view's value once it is built, so that a read costs only the encode.
type memory struct {
	mu        sync.RWMutex
	records   []*Record
	positions map[string]int64 // nil where records are known by position
	room      int64
	// replaced counts the saves that changed a record in place, each of which dates the ready pages.
	replaced int

	ready        map[span]readyValue
	readyRecords int
}

type span struct {
	view       *View
	start, end int64
}

type readyValue struct {
	value    any
	replaced int
	// only is the record of a span of one, which stays good for as long as that record does.
	only *Record
}

// OpenMemory opens a store that lasts as long as the process.
func OpenMemory(_ context.Context, options Options) (Store, error) {
	m := &memory{room: options.MemoryBytes, ready: map[span]readyValue{}}
	if options.Keyed {
		m.positions = map[string]int64{}
	}
	for i, record := range options.Seed {
		m.records = append(m.records, &record)
		if _, taken := m.positions[record.Key]; options.Keyed && !taken {
			m.positions[record.Key] = int64(i)
		}
	}
	return m, nil
}

func (m *memory) Save(_ context.Context, record Record) (string, bool, error) {
	record.Bytes += entryBytes
	m.mu.Lock()
	defer m.mu.Unlock()
	position, exists := m.positions[record.Key]
	growth := int64(record.Bytes)
	if exists {
		growth -= int64(m.records[position].Bytes)
	}
	if growth > m.room {
		return "", false, ErrFull
	}
	m.room -= growth
	if exists {
		m.records[position] = &record
		m.replaced++
		return record.Key, false, nil
	}
	position = int64(len(m.records))
	m.records = append(m.records, &record)
	if m.positions == nil {
		return strconv.FormatInt(position, 10), true, nil
	}
	m.positions[record.Key] = position
	return record.Key, true, nil
}

func (m *memory) Get(ctx context.Context, key string, view *View) (any, error) {
	m.mu.RLock()
	position, found := m.positions[key]
	if m.positions == nil {
		position, found = Position(key)
	}
	found = found && position < int64(len(m.records))
	m.mu.RUnlock()
	if !found {
		return nil, ErrNotFound
	}
	return m.List(ctx, position, 1, view)
}

func (m *memory) List(_ context.Context, start, limit int64, view *View) (any, error) {
	m.mu.RLock()
	count := int64(len(m.records))
	start = min(start, count)
	at := span{view, start, start + min(limit, count-start)}
	kept, found := m.ready[at]
	if found && (kept.replaced == m.replaced || kept.only != nil && kept.only == m.records[start]) {
		m.mu.RUnlock()
		return kept.value, nil
	}
	records, replaced := append([]*Record(nil), m.records[at.start:at.end]...), m.replaced
	m.mu.RUnlock()
	return m.build(at, records, replaced)
}

func (m *memory) build(at span, records []*Record, replaced int) (any, error) {
	plain := make([]any, len(records))
	var err error
	for i, record := range records {
		if plain[i], err = record.Plain(); err != nil {
			return nil, err
		}
	}
	kept := readyValue{replaced: replaced}
	if kept.value, err = at.view.Build(plain); err != nil {
		return nil, err
	}
	if len(records) == 1 {
		kept.only = records[0]
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, known := m.ready[at]; !known {
		m.readyRecords += max(len(records), 1)
	}
	if m.readyRecords > readyCopies*(len(m.records)+100) {
		clear(m.ready)
		m.readyRecords = len(records)
	}
	m.ready[at] = kept
	return kept.value, nil
}

func (m *memory) Count(context.Context) (int64, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return int64(len(m.records)), nil
}

func (m *memory) Ping(context.Context) error { return nil }
func (m *memory) Close() error               { return nil }
