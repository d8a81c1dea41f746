package boltstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"whichwire/runners/go/server/store"
)

const maxBatch = 1000

var errClosed = errors.New("the store is closed")

type boltStore struct {
	db              *bolt.DB
	options         store.Options
	saves           chan *save
	closing, closed chan struct{}
}

type save struct {
	key     string
	data    []byte
	created bool
	done    chan error
}

func (s *boltStore) Save(ctx context.Context, record store.Record) (string, bool, error) {
	data, err := s.options.JSON(record)
	if err != nil {
		return "", false, err
	}
	job := &save{key: record.Key, data: data, done: make(chan error, 1)}
	select {
	case s.saves <- job:
		err = <-job.done
		return job.key, job.created, err
	case <-s.closing:
		return "", false, errClosed
	case <-ctx.Done():
		return "", false, ctx.Err()
	}
}

// commitSaves gives the saves that arrive during one sync the next one to share. bbolt's own Batch
// would add a fixed delay to every save.
func (s *boltStore) commitSaves() {
	defer close(s.closed)
	for {
		select {
		case first := <-s.saves:
			batch := s.waiting(first)
			err := s.db.Update(func(tx *bolt.Tx) error {
				for _, job := range batch {
					if err := s.put(tx, job); err != nil {
						return err
					}
				}
				return nil
			})
			for _, job := range batch {
				job.done <- err
			}
		case <-s.closing:
			return
		}
	}
}

func (s *boltStore) waiting(batch ...*save) []*save {
	for len(batch) < maxBatch {
		select {
		case job := <-s.saves:
			batch = append(batch, job)
		default:
			return batch
		}
	}
	return batch
}

func (s *boltStore) put(tx *bolt.Tx, job *save) error {
	if at := tx.Bucket(keysBucket).Get(indexKey(job.key)); at != nil {
		return tx.Bucket(recordsBucket).Put(bytes.Clone(at), job.data)
	}
	position, err := s.add(tx, job.key, job.data)
	if job.created = true; !s.options.Keyed {
		job.key = strconv.FormatInt(position, 10)
	}
	return err
}

// add appends a record. Positions have no gaps, and the bucket's sequence is their count.
func (s *boltStore) add(tx *bolt.Tx, key string, data []byte) (int64, error) {
	records, keys := tx.Bucket(recordsBucket), tx.Bucket(keysBucket)
	records.FillPercent = 0.9
	count, err := records.NextSequence()
	if err != nil {
		return 0, err
	}
	position := int64(count - 1)
	if s.options.Keyed && keys.Get(indexKey(key)) == nil {
		if err := keys.Put(indexKey(key), positionKey(position)); err != nil {
			return 0, err
		}
	}
	return position, records.Put(positionKey(position), data)
}

func indexKey(key string) []byte        { return []byte("=" + key) }
func positionKey(position int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(position)) }

func (s *boltStore) Get(_ context.Context, key string, view *store.View) (any, error) {
	var record any
	err := s.db.View(func(tx *bolt.Tx) (err error) {
		at := tx.Bucket(keysBucket).Get(indexKey(key))
		if position, ok := store.Position(key); ok && !s.options.Keyed {
			at = positionKey(position)
		}
		data := tx.Bucket(recordsBucket).Get(at)
		if data == nil {
			return store.ErrNotFound
		}
		record, err = s.options.Unmarshal(data)
		return err
	})
	if err != nil {
		return nil, err
	}
	return view.Build([]any{record})
}

func (s *boltStore) List(_ context.Context, start, limit int64, view *store.View) (any, error) {
	var records []any
	err := s.db.View(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(recordsBucket).Cursor()
		for at, data := cursor.Seek(positionKey(start)); at != nil && int64(len(records)) < limit; at, data = cursor.Next() {
			record, err := s.options.Unmarshal(data)
			if err != nil {
				return err
			}
			records = append(records, record)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return view.Build(records)
}

func (s *boltStore) Count(context.Context) (count int64, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		count = int64(tx.Bucket(recordsBucket).Sequence())
		return nil
	})
	return count, err
}

func (s *boltStore) Ping(ctx context.Context) error {
	_, err := s.Count(ctx)
	return err
}

func (s *boltStore) Close() error {
	close(s.closing)
	<-s.closed
	return s.db.Close()
}
