package mongostore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync/atomic"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"whichwire/runners/go/server/store"
)

// maxAttempts bounds the retries of a save whose position or key another service took first.
const maxAttempts = 20

type mongoStore struct {
	client   *mongo.Client
	records  *mongo.Collection
	options  store.Options
	password string
	// next is the first free position. A save that fails or replaces leaves a gap.
	next atomic.Int64
}

func (s *mongoStore) toBSON(record store.Record) (bson.RawValue, error) {
	data, err := s.options.JSON(record)
	if err != nil {
		return bson.RawValue{}, err
	}
	value, err := fromJSON(data)
	if err != nil {
		return value, fmt.Errorf("%w: %w", store.ErrUnfit, err)
	}
	return value, nil
}

func (s *mongoStore) toPlain(document bson.Raw) (any, error) {
	data, err := appendJSON(nil, document.Lookup("record"))
	if err != nil {
		return nil, fmt.Errorf("document %s: %w", document.Lookup("_id"), err)
	}
	return s.options.Unmarshal(data)
}

func (s *mongoStore) Save(ctx context.Context, record store.Record) (key string, created bool, err error) {
	value, err := s.toBSON(record)
	if err != nil {
		return "", false, err
	}
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	for range maxAttempts {
		if key, created, err = s.write(ctx, record.Key, value); !mongo.IsDuplicateKeyError(err) {
			break
		}
		if err := s.catchUp(ctx); err != nil {
			return "", false, s.scrub(err)
		}
	}
	return key, created, s.scrub(err)
}

func (s *mongoStore) write(ctx context.Context, key string, value bson.RawValue) (string, bool, error) {
	position := s.next.Add(1) - 1
	id, record := bson.E{Key: "_id", Value: position}, bson.E{Key: "record", Value: value}
	if !s.options.Keyed {
		_, err := s.records.InsertOne(ctx, bson.D{id, record})
		return strconv.FormatInt(position, 10), true, err
	}
	result, err := s.records.UpdateOne(ctx, bson.D{{Key: "key", Value: key}},
		bson.D{{Key: "$set", Value: bson.D{record}}, {Key: "$setOnInsert", Value: bson.D{id}}}, options.UpdateOne().SetUpsert(true))
	return key, err == nil && result.UpsertedCount == 1, err
}

// catchUp moves next past every position in use.
func (s *mongoStore) catchUp(ctx context.Context) error {
	var last struct {
		ID int64 `bson:"_id"`
	}
	numbered := bson.D{{Key: "_id", Value: bson.D{{Key: "$gte", Value: 0}}}}
	err := s.records.FindOne(ctx, numbered, options.FindOne().SetSort(bson.D{{Key: "_id", Value: -1}}).SetProjection(bson.D{{Key: "_id", Value: 1}})).Decode(&last)
	if errors.Is(err, mongo.ErrNoDocuments) {
		return nil
	}
	for err == nil {
		if next := s.next.Load(); next > last.ID || s.next.CompareAndSwap(next, last.ID+1) {
			break
		}
	}
	return err
}

func (s *mongoStore) Get(ctx context.Context, key string, view *store.View) (any, error) {
	filter := bson.D{{Key: "key", Value: key}}
	if !s.options.Keyed {
		position, ok := store.Position(key)
		if !ok {
			return nil, store.ErrNotFound
		}
		filter = bson.D{{Key: "_id", Value: position}}
	}
	records, err := s.find(ctx, filter, options.Find().SetLimit(1))
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, store.ErrNotFound
	}
	return view.Build(records)
}

func (s *mongoStore) List(ctx context.Context, start, limit int64, view *store.View) (any, error) {
	// MongoDB reads a limit of 0 as none, and refuses a sum that overflows.
	if limit == 0 {
		return view.Build(nil)
	}
	page := options.Find().SetSort(bson.D{{Key: "_id", Value: 1}}).SetSkip(min(start, math.MaxInt64/4)).SetLimit(min(limit, math.MaxInt64/4))
	records, err := s.find(ctx, bson.D{}, page)
	if err != nil {
		return nil, err
	}
	return view.Build(records)
}

func (s *mongoStore) find(ctx context.Context, filter bson.D, page *options.FindOptionsBuilder) ([]any, error) {
	ctx, cancel := context.WithTimeout(ctx, operationTimeout)
	defer cancel()
	cursor, err := s.records.Find(ctx, filter, page)
	if err != nil {
		return nil, s.scrub(err)
	}
	defer func() { _ = cursor.Close(ctx) }()
	var records []any
	for cursor.Next(ctx) {
		record, err := s.toPlain(cursor.Current)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, s.scrub(cursor.Err())
}

func (s *mongoStore) Count(ctx context.Context) (int64, error) {
	count, err := s.records.CountDocuments(ctx, bson.D{}, options.Count().SetHint("_id_"))
	return count, s.scrub(err)
}

func (s *mongoStore) Ping(ctx context.Context) error { return s.scrub(s.client.Ping(ctx, nil)) }

func (s *mongoStore) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), selectionTimeout)
	defer cancel()
	// Every acknowledged save is durable already, so a server that is down by now is no failure.
	_ = s.client.Disconnect(ctx)
	return nil
}
