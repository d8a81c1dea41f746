// Package mongostore keeps records in MongoDB, as ordinary documents in the user's JSON shape:
//
//	whichwire_records  {_id: position, key: "…", record: {…}}
//	whichwire_meta     {_id: "header", version: 1, schema: […], seeded: true}
//
// The record has a member of its own so that its keys, such as _id, can't clash with ours.
package mongostore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/connstring"

	"whichwire/runners/go/server/store"
)

const (
	defaultDatabase = "whichwire"
	// selectionTimeout is how long a request waits for a server that is down, unless the URI says.
	selectionTimeout = 3 * time.Second
	operationTimeout = 20 * time.Second
)

// The driver's own message may quote the URI, password and all.
var errURI = errors.New("--store: the MongoDB URI can't be read, or its host can't be found; " +
	"write mongodb://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any of :/?#[]@% in the password")

type header struct {
	store.Header `bson:",inline"`
	Seeded       bool `bson:"seeded"`
}

var headerID = bson.D{{Key: "_id", Value: "header"}}

// Open connects to the database that the URI names.
func Open(ctx context.Context, o store.Options) (store.Store, error) {
	uri, err := connstring.ParseAndValidate(o.Location)
	// A stray @ means that part of a password was read as a host or a database, which errors name.
	if err != nil || strings.Contains(uri.Database+strings.Join(uri.Hosts, ""), "@") {
		return nil, errURI
	}
	// The write concern comes last, so that no URI can have a save acknowledged before it is durable.
	journal := true
	client, err := mongo.Connect(options.Client().SetServerSelectionTimeout(selectionTimeout).ApplyURI(o.Location).
		SetWriteConcern(&writeconcern.WriteConcern{W: writeconcern.WCMajority, Journal: &journal}))
	if err != nil {
		return nil, errURI
	}
	database := client.Database(cmp.Or(uri.Database, defaultDatabase))
	s := &mongoStore{client: client, records: database.Collection("whichwire_records"), options: o, password: uri.Password}
	if err := client.Ping(ctx, nil); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("--store: MongoDB at %s: %w; check that it runs, and the user and password", strings.Join(uri.Hosts, ","), s.scrub(err))
	}
	if err := s.prepare(ctx, database.Collection("whichwire_meta")); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("--store: MongoDB database %s: %w", database.Name(), s.scrub(err))
	}
	return s, nil
}

// prepare marks the header as seeded last, so that a start that was cut short is taken up again.
func (s *mongoStore) prepare(ctx context.Context, meta *mongo.Collection) error {
	current := header{Header: store.Header{Version: store.Version, Schema: s.options.Schema}}
	var found header
	err := meta.FindOneAndUpdate(ctx, headerID, bson.D{{Key: "$setOnInsert", Value: current}},
		options.FindOneAndUpdate().SetUpsert(true).SetReturnDocument(options.After)).Decode(&found)
	if err != nil {
		return err
	}
	if err := found.Admit(s.options.Schema); err != nil {
		return err
	}
	if !found.Seeded {
		if err := s.seed(ctx); err != nil {
			return err
		}
	}
	current.Seeded = true
	if _, err := meta.ReplaceOne(ctx, headerID, current); err != nil {
		return err
	}
	return s.catchUp(ctx)
}

func (s *mongoStore) seed(ctx context.Context) error {
	if s.options.Keyed {
		index := mongo.IndexModel{Keys: bson.D{{Key: "key", Value: 1}}, Options: options.Index().SetUnique(true).SetSparse(true)}
		if _, err := s.records.Indexes().CreateOne(ctx, index); err != nil {
			return err
		}
	}
	var writes []mongo.WriteModel
	taken := map[string]bool{}
	for i, record := range s.options.Seed {
		value, err := s.toBSON(record)
		if err != nil {
			return fmt.Errorf("record %d: %w; use another store", i, err)
		}
		document := bson.D{{Key: "record", Value: value}}
		if s.options.Keyed && !taken[record.Key] {
			taken[record.Key] = true
			document = append(document, bson.E{Key: "key", Value: record.Key})
		}
		writes = append(writes, mongo.NewReplaceOneModel().SetFilter(bson.D{{Key: "_id", Value: int64(i)}}).SetReplacement(document).SetUpsert(true))
	}
	if len(writes) == 0 {
		return nil
	}
	_, err := s.records.BulkWrite(ctx, writes)
	return err
}

// scrub is a second line of defence: the driver isn't known to quote a password once it has a URI.
func (s *mongoStore) scrub(err error) error {
	if err == nil || s.password == "" || !strings.Contains(err.Error(), s.password) {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), s.password, "…"))
}
