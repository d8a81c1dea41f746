package server_test

import (
	"encoding/json"
	"math"
	"net/http"
	"strings"
	"testing"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/stage/server"
	"whichwire/internal/testkit/servertest"
)

// violations returns each field and rule that a 422 names.
func violations(t *testing.T, reply servertest.Reply) string {
	t.Helper()
	if reply.StatusCode < 300 {
		return ""
	}
	reply.Problem(t, http.StatusUnprocessableEntity)
	var problem struct {
		Errors []struct{ Field, Rule string }
	}
	_ = json.Unmarshal(reply.Bytes, &problem)
	var found []string
	for _, e := range problem.Errors {
		found = append(found, e.Field+" "+e.Rule)
	}
	return strings.Join(found, ", ")
}

func TestRulesGiveTheSameAnswerInEveryFormat(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{})
	for members, want := range map[string]string{
		``:           "",
		`"name": ""`: "name required",
		`"name": "` + strings.Repeat("é", 30) + `"`: "",
		`"name": "` + strings.Repeat("é", 31) + `"`: "name max_length",
		`"price": 0`:                            "price required",
		`"price": -0.5`:                         "price min",
		`"price": 1000`:                         "",
		`"price": 1000.01`:                      "price max",
		`"weight": 0.1`:                         "",
		`"weight": 0.11`:                        "weight max",
		`"color": "GREEN"`:                      "color allowed",
		`"rating": 0`:                           "",
		`"rating": 4`:                           "rating allowed",
		`"isbn": 9007199254740996`:              "",
		`"isbn": 9007199254740997`:              "isbn max",
		`"tags": ["a", "b", "c", "d"]`:          "tags max_length",
		`"tags": ["a", "has space"]`:            "tags pattern",
		`"note": "much too long"`:               "note max_length",
		`"maker": null`:                         "maker.country required",
		`"maker": {"country": "de"}`:            "maker.country pattern",
		`"parts": [{"name": "a"}, {"id": "b"}]`: "parts.name required",
		`"name": "", "price": -1`:               "name required, price min",
		`"id": ""`:                              "id required",
	} {
		for _, f := range format.All {
			for _, route := range []string{"/items:check", "/items"} {
				if got := violations(t, post(t, s, route, f, item(t, s.Workload, members))); got != want {
					t.Errorf("%s in %s to %s: got %q, want %q", members, f.Name, route, got, want)
				}
			}
		}
	}
}

func TestValuesThatAnotherFormatCannotWriteAreRefused(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{Libraries: []string{"vtprotobuf"}})
	w := s.Workload
	good := item(t, w, "")
	pair := func(a, b int64) schema.Value { return schema.Items([]schema.Value{schema.Int(a), schema.Int(b)}) }
	deep := good
	for range 150 {
		deep = with(t, w.Record, good, "parts", schema.Items([]schema.Value{deep}))
	}
	sent := 0
	for name, record := range map[string]schema.Value{
		"NaN":            with(t, w.Record, good, "weight", schema.Float(math.NaN())),
		"infinite offer": with(t, w.Record, good, "offers", schema.Items([]schema.Value{schema.Items([]schema.Value{schema.Float(math.Inf(1))})})),
		"invalid UTF-8":  with(t, w.Record, good, "name", schema.Text("\xff")),
		"invalid key":    with(t, w.Record, good, "sizes", schema.Items([]schema.Value{schema.Text("\xc3"), schema.Int(1)})),
		"year 10000":     with(t, w.Record, good, "added", pair(253402300800, 0)),
		"mixed signs":    with(t, w.Record, good, "warranty", pair(1, -1)),
		"wide enum":      with(t, w.Record, good, "parts", schema.Items([]schema.Value{with(t, w.Record, good, "color", schema.Int(70000))})),
		"deep":           deep,
	} {
		for _, f := range format.All {
			body, err := f.Encode(w.Record, record)
			if err != nil {
				continue
			}
			// A reference encoder may have had to mend the value.
			if back, err := f.Decode(w.Record, body); err == nil && schema.Diff(w.Record, record, back) != nil {
				continue
			}
			for _, route := range []string{"/items:check", "/items"} {
				sent++
				if reply := s.Do(t, http.MethodPost, route, body, "Content-Type", f.MediaType); reply.StatusCode != 400 && reply.StatusCode != 422 {
					t.Errorf("%s in %s to %s: status %d", name, f.Name, route, reply.StatusCode)
				}
			}
		}
	}
	if sent < 50 {
		t.Errorf("only %d of the values could be sent", sent)
	}
	for _, members := range []string{`"color": "MAUVE"`, `"url": "x", "isbn": 1`} {
		body := `{"id": "new", "name": "New", "price": 1, "maker": {"country": "DE"}, ` + members + "}"
		s.Do(t, http.MethodPost, "/items", []byte(body), "Content-Type", "application/json").Problem(t, http.StatusUnprocessableEntity)
	}
	for _, f := range format.All {
		s.Expect(t, "/items", f, w.Root, w.Data)
	}
}

func TestASparseBodyIsGivenBackInTheWorkloadsNotation(t *testing.T) {
	s := startWithGRPC(t, shop, server.Options{})
	body := `{"id": "new", "name": "New", "price": 1, "maker": {"country": "DE"}, "added": "2024-01-01T02:00:00+02:00", "unknown": 1}`
	reply := s.Do(t, http.MethodPost, "/items", []byte(body), "Content-Type", "application/json")
	mustContain(t, string(s.Get(t, reply.Header.Get("Location")).Bytes), `"tags":[]`, `"sizes":{}`, `"color":"PLAIN"`, `"added":"2024-01-01T00:00:00Z"`)
}
