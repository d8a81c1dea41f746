package server_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/servertest"
)

func TestMongoDBStore(t *testing.T) {
	mongod, databases := startMongod(t), 0
	fresh := func() string {
		databases++
		return fmt.Sprintf("mongodb://%s/test%d?serverSelectionTimeoutMS=30000", mongod.Address, databases)
	}
	storeSuite(t, fresh)
	durableSuite(t, fresh, func() func() {
		mongod.Kill()
		return func() { mongod.Restart(t) }
	})

	client, err := mongo.Connect(options.Client().ApplyURI("mongodb://" + mongod.Address))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Disconnect(t.Context()) }()
	const password = "hunter2secret"
	user := bson.D{{Key: "createUser", Value: "me"}, {Key: "pwd", Value: password}, {Key: "roles", Value: bson.A{"readWrite"}}}
	if err := client.Database("guarded").RunCommand(t.Context(), user).Err(); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	w := servertest.Load(t, shop)
	s := servertest.Start(t, w, server.Options{Store: "mongodb://me:" + password + "@" + mongod.Address + "/guarded", Log: &log, LogRequests: true})

	t.Run("records are ordinary documents", func(t *testing.T) {
		query := bson.M{"record.maker.country": "DE", "record.price": bson.M{"$gt": 24}, "record.tags": "kitchen"}
		found, err := client.Database("guarded").Collection("whichwire_records").FindOne(t.Context(), query).Raw()
		if err != nil || found.Lookup("key").StringValue() != "kettle" {
			t.Errorf("found %v, %v", found, err)
		}
	})
	t.Run("a failed start never shows the password", func(t *testing.T) {
		for _, uri := range []string{"me:hunter2wrong@%s/guarded", "me:hunter2/x@%s", "me:hunter2%%zz@%s", "me:hunter2@%s/?w=1&journal=maybe"} {
			_, err := server.Start(t.Context(), w, server.Options{Store: "mongodb://" + fmt.Sprintf(uri, mongod.Address)})
			if !badinput.Is(err) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: %v", uri, err)
			}
		}
	})
	t.Run("it answers 503 while MongoDB is down, and recovers", func(t *testing.T) {
		mongod.Kill()
		s.Get(t, "/items").Problem(t, http.StatusServiceUnavailable)
		post(t, s, "/items", jsonFormat, item(t, w, "")).Problem(t, http.StatusServiceUnavailable)
		s.Get(t, "/healthz").Problem(t, http.StatusServiceUnavailable)
		if reply := post(t, s, "/items:check", jsonFormat, item(t, w, "")); reply.StatusCode != http.StatusNoContent {
			t.Errorf("validating needs no store, but got status %d", reply.StatusCode)
		}
		mongod.Restart(t)
		eventually(t, "the service is healthy", func() bool { return s.Get(t, "/healthz").StatusCode == http.StatusOK })
		s.Expect(t, save(t, s, jsonFormat, item(t, w, ""), http.StatusCreated), jsonFormat, w.Record, item(t, w, ""))
	})

	argv, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", s.PID))
	shown := string(argv) + string(s.Get(t, "/metrics").Bytes)
	_ = s.Stop()
	if mustContain(t, log.String(), "request failed"); strings.Contains(shown+log.String(), password) {
		t.Error("the password was shown")
	}
}
