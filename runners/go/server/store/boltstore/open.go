// Package boltstore keeps records in one bbolt file. Its buckets are
//
//	meta     "header" → store.Header, as JSON
//	records  position, as a big-endian uint64 → the record's JSON
//	keys     "=" and the key → position
package boltstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"whichwire/runners/go/server/store"
)

var (
	metaBucket, recordsBucket, keysBucket = []byte("meta"), []byte("records"), []byte("keys")
	headerKey                             = []byte("header")
)

// Open opens or creates the file that file:PATH names.
func Open(_ context.Context, options store.Options) (store.Store, error) {
	path := strings.TrimPrefix(strings.TrimPrefix(options.Location, "file:"), "//")
	var db *bolt.DB
	err := checkWhole(path)
	if err == nil {
		db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait})
	}
	switch {
	case errors.Is(err, errDamaged):
		return nil, fmt.Errorf("%s: %w; restore it from a copy, or delete it to start again from the input", path, err)
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s: another process has the store open; stop it, or name another file", path)
	case err != nil:
		return nil, fmt.Errorf("%s: %w; name a whichwire store, or a new file in a folder that exists", path, err)
	}
	s := &boltStore{db: db, options: options, saves: make(chan *save), closing: make(chan struct{}), closed: make(chan struct{})}
	if err := db.Update(s.prepare); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// A new file outlives a power cut only once its folder is synced. Windows can't, and needn't.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	go s.commitSaves()
	return s, nil
}

const lockWait = 2 * time.Second

var errDamaged = errors.New("the store is cut short or damaged")

// checkWhole reads every page of a file that exists, since bbolt panics or faults on a bad one.
func checkWhole(path string) (err error) {
	info, statErr := os.Stat(path)
	if statErr != nil || info.Size() == 0 {
		return nil
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	db, err := bolt.Open(path, 0, &bolt.Options{Timeout: lockWait, ReadOnly: true, PreLoadFreelist: true})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		if tx.Size() > info.Size() {
			return errDamaged
		}
		return tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error {
			return bucket.ForEach(func(_, _ []byte) error { return nil })
		})
	})
}

// prepare seeds a new store in the transaction that writes its header, so that it happens exactly once.
func (s *boltStore) prepare(tx *bolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil {
		if err := s.create(tx); err != nil {
			return err
		}
	} else {
		var header store.Header
		if meta := tx.Bucket(metaBucket); meta == nil || json.Unmarshal(meta.Get(headerKey), &header) != nil {
			return errors.New("the file is another program's database; name a new file")
		}
		if err := header.Admit(s.options.Schema); err != nil {
			return err
		}
	}
	header, err := json.Marshal(store.Header{Version: store.Version, Schema: s.options.Schema})
	if err != nil {
		return err
	}
	return tx.Bucket(metaBucket).Put(headerKey, header)
}

func (s *boltStore) create(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, recordsBucket, keysBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	for i, record := range s.options.Seed {
		data, err := s.options.JSON(record)
		if err == nil {
			_, err = s.add(tx, record.Key, data)
		}
		if err != nil {
			return fmt.Errorf("record %d: %w; use --store memory", i, err)
		}
	}
	return nil
}
