package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	bolt "go.etcd.io/bbolt"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/testkit/servertest"
)

// mixed has no key, and needs wrappers and generic trees.
const mixed = "testdata/mixed.json"

// startOn leaves gRPC out of the durable stores' builds.
func startOn(t *testing.T, input, store string) *servertest.Service {
	t.Helper()
	if store == "memory" && input == shop {
		return startWithGRPC(t, input, server.Options{})
	}
	return servertest.Start(t, servertest.Load(t, input), server.Options{Store: store})
}

// storeSuite is what every store must do. fresh names an empty store.
func storeSuite(t *testing.T, fresh func() string) {
	t.Run("a record saved in any format reads back equal in every other", func(t *testing.T) {
		for _, input := range []string{shop, mixed} {
			s := startOn(t, input, fresh())
			w := s.Workload
			all := slices.Clone(w.Records)
			for _, from := range format.All {
				for i, record := range w.Records {
					if w.KeyField != nil {
						record = record.With(w.Record, w.KeyField, schema.Text(w.Keys()[i]+from.Name))
					}
					path := save(t, s, from, record, http.StatusCreated)
					all = append(all, record)
					for _, to := range format.All {
						s.Expect(t, path, to, w.Record, record)
					}
				}
			}
			for _, f := range format.All {
				s.Expect(t, w.Service.Routes.List, f, w.Root, w.Page(all))
			}
			s.Get(t, strings.Replace(w.Service.Routes.Get, "{id}", "999", 1)).Problem(t, http.StatusNotFound)
		}
	})
	t.Run("a known key is replaced in place, and pages keep their order", func(t *testing.T) {
		s := startOn(t, shop, fresh())
		w := s.Workload
		all := append(slices.Clone(w.Records), item(t, w, `"id": "z"`), item(t, w, `"id": ".."`), item(t, w, `"id": "a"`))
		for _, record := range all[2:] {
			s.Expect(t, save(t, s, jsonFormat, record, http.StatusCreated), jsonFormat, w.Record, record)
		}
		for _, name := range []string{"First", "Second"} {
			all[2] = item(t, w, `"id": "z", "name": "`+name+`"`)
			s.Expect(t, save(t, s, jsonFormat, all[2], http.StatusOK), jsonFormat, w.Record, all[2])
			for start := range len(all) + 2 {
				for _, limit := range []int{0, 1, 3, 1 << 62} {
					want := all[min(start, len(all)):min(start+limit, len(all))]
					s.Expect(t, fmt.Sprintf("/items?from=%d&count=%d", start, limit), jsonFormat, w.Root, w.Page(want))
				}
			}
		}
		if got := metric(t, s, "whichwire_store_records"); got != float64(len(all)) {
			t.Errorf("the store has %v records, want %d", got, len(all))
		}
	})
	t.Run("of concurrent saves of one key, one creates it", func(t *testing.T) {
		s := startOn(t, shop, fresh())
		body := encode(t, jsonFormat, s.Workload.Record, item(t, s.Workload, ""))
		var created, replaced atomic.Int64
		var savers sync.WaitGroup
		for range 16 {
			savers.Go(func() {
				if reply, err := s.Try(http.MethodPost, "/items", body, "Content-Type", "application/json"); err == nil && reply.StatusCode == http.StatusCreated {
					created.Add(1)
				} else if err == nil && reply.StatusCode == http.StatusOK {
					replaced.Add(1)
				}
			})
		}
		if savers.Wait(); created.Load() != 1 || replaced.Load() != 15 {
			t.Errorf("%d created and %d replaced", created.Load(), replaced.Load())
		}
	})
}

// durableSuite is what a durable store must do besides. crash kills whatever holds the store outside
// the service, and returns what brings it back.
func durableSuite(t *testing.T, fresh func() string, crash func() (restart func())) {
	t.Run("a restart keeps saves and doesn't load the data again", func(t *testing.T) {
		store := fresh()
		s := startOn(t, shop, store)
		w := s.Workload
		all := []schema.Value{item(t, w, `"id": "kettle"`), w.Records[1], item(t, w, "")}
		save(t, s, jsonFormat, all[0], http.StatusOK)
		save(t, s, jsonFormat, all[2], http.StatusCreated)
		_ = s.Stop()
		_, err := server.Start(t.Context(), servertest.Load(t, mixed), server.Options{Store: store})
		if !badinput.Is(err) || !strings.Contains(err.Error(), "another schema") {
			t.Errorf("another workload on the store: %v", err)
		}
		startOn(t, shop, store).Expect(t, "/items", jsonFormat, w.Root, w.Page(all))
	})
	t.Run("every acknowledged save outlives kill -9", func(t *testing.T) {
		store := fresh()
		s := servertest.StartDoomed(t, servertest.Load(t, mixed), server.Options{Store: store})
		acknowledged := saveUntilKilled(t, s)
		crash()()
		s = startOn(t, mixed, store)
		for path, record := range acknowledged {
			s.Expect(t, path, jsonFormat, s.Workload.Record, record)
		}
		if _, taken := acknowledged[save(t, s, jsonFormat, s.Workload.Records[0], http.StatusCreated)]; taken {
			t.Error("a key was given out twice")
		}
	})
}

// saveUntilKilled kills the service in the thick of concurrent saves, and returns the acknowledged ones by path.
func saveUntilKilled(t *testing.T, s *servertest.Service) map[string]schema.Value {
	const enough, savers = 300, 16
	w, acknowledged := s.Workload, map[string]schema.Value{}
	process, err := os.FindProcess(s.PID)
	if err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var saving sync.WaitGroup
	for saver := range savers {
		saving.Go(func() {
			for n := range enough {
				record := with(t, w.Record, w.Records[0], "a,b", schema.Text(fmt.Sprint(saver, "-", n)))
				reply, err := s.Try(http.MethodPost, "/records", encode(t, jsonFormat, w.Record, record), "Content-Type", "application/json")
				if err != nil || reply.StatusCode != http.StatusCreated {
					return
				}
				mu.Lock()
				if _, taken := acknowledged[reply.Header.Get("Location")]; taken {
					t.Error("a key was given out twice")
				}
				if acknowledged[reply.Header.Get("Location")] = record; len(acknowledged) == enough {
					_ = process.Kill()
				}
				mu.Unlock()
			}
		})
	}
	if saving.Wait(); len(acknowledged) < enough || s.Wait() == nil {
		t.Fatalf("the service wasn't killed, after %d saves", len(acknowledged))
	}
	return acknowledged
}

func TestMemoryStore(t *testing.T) {
	storeSuite(t, func() string { return "memory" })
	t.Run("it says when it is full", func(t *testing.T) {
		s := startWithGRPC(t, shop, server.Options{MaxMemoryBytes: 30_000})
		w := s.Workload
		big := func(id string) schema.Value {
			return item(t, w, fmt.Sprintf(`"id": %q, "url": %q`, id, strings.Repeat("x", 20_000)))
		}
		save(t, s, jsonFormat, big("one"), http.StatusCreated)
		mustContain(t, post(t, s, "/items", jsonFormat, big("two")).Problem(t, http.StatusInsufficientStorage), "full", "--max-memory")
		s.Expect(t, save(t, s, jsonFormat, big("one"), http.StatusOK), jsonFormat, w.Record, big("one"))
	})
}

func TestFileStore(t *testing.T) {
	fresh := func() string { return "file:" + filepath.Join(t.TempDir(), "store.db") }
	storeSuite(t, fresh)
	durableSuite(t, fresh, func() func() { return func() {} })

	// The version 1 layout is written out here, so that a change to it can't pass unnoticed.
	written := func(bucket, header string) string {
		store := fresh()
		db, err := bolt.Open(strings.TrimPrefix(store, "file:"), 0o600, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		const first = "\x00\x00\x00\x00\x00\x00\x00\x00"
		_ = db.Update(func(tx *bolt.Tx) error {
			for _, entry := range [][3]string{{bucket, "header", header}, {"keys", "=old", first}, {"records", first, `{"id":"old","name":"Old"}`}} {
				b, _ := tx.CreateBucket([]byte(entry[0]))
				_ = b.Put([]byte(entry[1]), []byte(entry[2]))
			}
			return tx.Bucket([]byte("records")).SetSequence(1)
		})
		return store
	}
	older := written("meta", `{"version":1,"schema":["Item.\"id\": string","Item.\"name\": string","key: \"id\"","record: Item"]}`)
	s := startOn(t, shop, older)
	mustContain(t, string(s.Get(t, "/items/old").Bytes), `"name":"Old"`, `"tags":[]`)

	text := fresh()
	if err := os.WriteFile(strings.TrimPrefix(text, "file:"), []byte("my notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	page := os.Getpagesize()
	damaged := func(damage func(content []byte) []byte) string {
		store := written("meta", `{"version":1}`)
		path := strings.TrimPrefix(store, "file:")
		content, err := os.ReadFile(path)
		if err != nil || os.WriteFile(path, damage(content), 0o600) != nil {
			t.Fatal("the store can't be rewritten:", err)
		}
		return store
	}
	cut := damaged(func(content []byte) []byte { return content[:3*page] })
	zeroed := damaged(func(content []byte) []byte { clear(content[2*page:]); return content })
	for store, want := range map[string]string{
		cut:                              "cut short or damaged",
		zeroed:                           "cut short or damaged",
		older:                            "another process",
		text:                             "name a whichwire store",
		written("meta", `{"version":2}`): "format version 2",
		written("theirs", "{}"):          "another program",
		written("meta", `{"version":1,"schema":["Item.\"name\": int64"]}`): "another schema",
	} {
		if _, err := server.Start(t.Context(), s.Workload, server.Options{Store: store}); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
	if kept, _ := os.ReadFile(strings.TrimPrefix(text, "file:")); string(kept) != "my notes" {
		t.Errorf("a file that isn't a store now holds %.40q", kept)
	}
}
