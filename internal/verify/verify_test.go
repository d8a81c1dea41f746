package verify_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/fxamacker/cbor/v2"
	"github.com/vmihailenco/msgpack/v5"

	"whichwire/internal/format"
	"whichwire/internal/input/api"
	"whichwire/internal/network/target"
	"whichwire/internal/results"
	"whichwire/internal/verify"
	"whichwire/internal/workload"
)

type object = map[string]any

// shop is a correct server, until a test plants a fault in it.
type shop struct {
	// users gives the data for the server's nth request.
	users func(n int) []object
	// before may change a request, data the data for a format, and after the finished reply.
	before func(*http.Request)
	data   func(format string, users []object)
	after  func(*http.Request, *answer)

	workload *workload.Workload
	requests atomic.Int64
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

var joined = time.Date(2024, 3, 1, 10, 0, 0, 123e6, time.FixedZone("", 3600))

func steadyUsers(int) (users []object) {
	for i := range 30 {
		user := object{
			"id": i, "userName": fmt.Sprint("zoë-", i), "joined": joined.Add(time.Duration(i) * time.Hour), "score": float32(i) / 10,
			"visits": object{fmt.Sprintf("zoe%d@example.com", i): i}, "note": nil,
		}
		if i%4 == 0 {
			user["nickname"] = "secret-nickname"
		}
		users = append(users, user)
	}
	return users
}

func movingUsers(seed uint64) func(int) []object {
	return func(n int) []object {
		random := rand.New(rand.NewPCG(seed, uint64(n)))
		users := steadyUsers(n)[random.IntN(10) : 20+random.IntN(10)]
		for _, user := range users {
			user["joined"] = joined.Add(time.Duration(n) * time.Second)
			if delete(user, "nickname"); random.IntN(4) == 0 {
				user["nickname"] = fmt.Sprint("secret-", n)
			}
		}
		return users
	}
}

func accepts(header, name string) bool {
	return strings.Contains(header, name) && !strings.Contains(header, name+";q=0")
}

func (s *shop) encode(name string, users []object) []byte {
	var body []byte
	var err error
	switch f, _ := format.Named(name); name {
	case format.JSON:
		body, err = json.Marshal(users)
	case format.CBOR:
		mode, _ := cbor.EncOptions{Time: cbor.TimeUnixMicro, TimeTag: cbor.EncTagRequired, Sort: cbor.SortCanonical}.EncMode()
		body, err = mode.Marshal(users)
	case format.MessagePack:
		var buffer bytes.Buffer
		err = msgpack.NewEncoder(&buffer).SetSortMapKeys(true).Encode(users)
		body = buffer.Bytes()
	default:
		plain, _ := format.Named(format.JSON)
		value, decodeErr := plain.Decode(s.workload.Root, s.encode(format.JSON, users))
		if decodeErr != nil {
			panic(decodeErr)
		}
		body, err = f.Encode(s.workload.Root, value)
	}
	if err != nil {
		panic(err)
	}
	return body
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	users := s.users(int(s.requests.Add(1)))
	if r.Method != http.MethodGet || r.URL.RawQuery != "team=secret-team" {
		http.Error(w, "not what was recorded", http.StatusBadRequest)
		return
	}
	if s.before != nil {
		s.before(r)
	}
	chosen := format.All[0]
	for _, f := range format.All[2:] {
		if accepts(r.Header.Get("Accept"), f.MediaType) {
			chosen = f
		}
	}
	if s.data != nil {
		s.data(chosen.Name, users)
	}
	a := &answer{status: http.StatusOK, body: s.encode(chosen.Name, users)}
	a.header = http.Header{"Content-Type": {chosen.MediaType}, "Vary": {"Accept", "Origin, accept-encoding"}}
	a.header.Set("Etag", fmt.Sprintf(`W/"%x"`, sha256.Sum256(a.body)))
	if s.after != nil {
		s.after(r, a)
	}
	a.send(w, r)
}

func (a *answer) send(w http.ResponseWriter, r *http.Request) {
	for name, values := range a.header {
		w.Header()[name] = values
	}
	if tag := r.Header.Get("If-None-Match"); tag != "" && tag == a.header.Get("Etag") {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	var compressor io.WriteCloser
	switch asked := r.Header.Get("Accept-Encoding"); {
	case accepts(asked, "br"):
		w.Header().Set("Content-Encoding", "br")
		compressor = brotli.NewWriterLevel(w, 1)
	case accepts(asked, "gzip"):
		w.Header().Set("Content-Encoding", "gzip")
		compressor = gzip.NewWriter(w)
	default:
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body)
		return
	}
	w.WriteHeader(a.status)
	_, _ = compressor.Write(a.body)
	_ = compressor.Close()
}

func recordedCall(path string, status int, contentType string, body []byte) api.Call {
	return api.Call{Method: http.MethodGet, URL: "http://shop.test" + path, Status: status, Reply: api.Body{ContentType: contentType, Content: body}}
}

func load(t *testing.T, calls ...api.Call) *workload.Workload {
	t.Helper()
	w, err := workload.Load(nil, workload.Options{Calls: calls})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (s *shop) capture(t *testing.T) verify.Job {
	t.Helper()
	if s.users == nil {
		s.users = steadyUsers
	}
	var calls []api.Call
	for n := range 3 {
		calls = append(calls, recordedCall("/teams/48213/users?team=secret-team", 200, "application/json", s.encode(format.JSON, s.users(-n))))
	}
	s.workload = load(t, calls...)
	return verify.Job{Before: s.workload}
}

// run also holds verify to the number of requests that it announces, and to showing nothing private.
func run(t *testing.T, job verify.Job, handler http.Handler) []results.Check {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	job.Target, _ = target.Parse(server.URL, nil)
	checks, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if sent := int(requests.Load()); sent > job.MostRequests() {
		t.Errorf("sent %d requests, having announced %d", sent, job.MostRequests())
	}
	for _, check := range checks {
		for _, private := range []string{"secret", "48213", "zoë", "example.com"} {
			if strings.Contains(check.Endpoint+check.Text, private) {
				t.Errorf("a check shows %q: %+v", private, check)
			}
		}
	}
	return checks
}

func failures(checks []results.Check) (lines []string) {
	for _, check := range checks {
		if !check.Passed {
			lines = append(lines, check.Name+": "+check.Text)
		}
	}
	return lines
}

func wantFailure(t *testing.T, checks []results.Check, name, text string) {
	t.Helper()
	if !slices.ContainsFunc(failures(checks), func(line string) bool { return strings.HasPrefix(line, name+": ") && strings.Contains(line, text) }) {
		t.Errorf("no %s check failed with %q; the failures are %q", name, text, failures(checks))
	}
}

func TestACorrectServerPassesEveryCheck(t *testing.T) {
	t.Parallel()
	s := &shop{}
	checks := run(t, s.capture(t), s)
	var names []string
	for _, check := range checks {
		names = append(names, check.Name)
	}
	want := "status keys plain coding coding gzip format format format format q=0 vary etag"
	if got := strings.Join(names, " "); got != want || failures(checks) != nil {
		t.Errorf("checked %s, want %s; failures: %q", got, want, failures(checks))
	}
}

func TestACorrectServerPassesWhileItsDataMoves(t *testing.T) {
	t.Parallel()
	withFirst := func(key string, value func(n int) any) func(int) []object {
		return func(n int) []object {
			users := steadyUsers(n)
			users[0][key] = value(n)
			return users
		}
	}
	cases := map[string]func(int) []object{
		"a counter":          withFirst("id", func(n int) any { return n }),
		"a slow clock":       withFirst("id", func(n int) any { return n / 7 }),
		"two servers":        withFirst("id", func(n int) any { return n % 2 }),
		"one odd reply":      withFirst("id", func(n int) any { return map[bool]int{true: 1}[n == 5] }),
		"a list that drains": func(n int) []object { return steadyUsers(n)[:max(20-2*n, 0)] },
	}
	for seed := range uint64(6) {
		cases[fmt.Sprint("a feed ", seed)] = movingUsers(seed)
		cases[fmt.Sprint("a coin ", seed)] = withFirst("id", func(n int) any { return rand.New(rand.NewPCG(seed, uint64(n))).IntN(2) })
	}
	for name, users := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &shop{users: users}
			if failed := failures(run(t, s.capture(t), s)); failed != nil {
				t.Errorf("%q", failed)
			}
		})
	}
}

func inFormat(wanted string, change func(user object)) func(string, []object) {
	return func(name string, users []object) {
		for _, user := range users {
			if name == cmp.Or(wanted, name) {
				change(user)
			}
		}
	}
}

func forType(mediaType string, change func(*answer)) func(*http.Request, *answer) {
	return func(_ *http.Request, a *answer) {
		if strings.Contains(a.header.Get("Content-Type"), mediaType) {
			change(a)
		}
	}
}

func rewriting(header, from, to string) func(*http.Request) {
	return func(r *http.Request) { r.Header.Set(header, strings.ReplaceAll(r.Header.Get(header), from, to)) }
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	t.Parallel()
	leak := func(user object) { user["passwordHash"] = "secret-hash" }
	truncate := func(user object) { user["joined"] = user["joined"].(time.Time).Truncate(time.Second) }
	asBuffer := func(a *answer) { a.body = []byte(`{"type":"Buffer","data":[10,3,8]}`) }
	var serial atomic.Int64
	for name, c := range map[string]struct {
		before      func(*http.Request)
		data        func(string, []object)
		after       func(*http.Request, *answer)
		check, text string
		steadyOnly  bool
	}{
		"a hidden field in JSON":        {data: inFormat(format.JSON, leak), check: "keys", text: "[].passwordHash is added"},
		"a hidden field in CBOR":        {data: inFormat(format.CBOR, leak), check: "format", text: "in CBOR, [].passwordHash is added"},
		"a hidden field in MessagePack": {data: inFormat(format.MessagePack, leak), check: "format", text: "in MessagePack, [].passwordHash is added"},
		"a hidden field in Protobuf": {
			after: forType("protobuf", func(a *answer) { a.body = append(a.body, 0x78, 1) }), check: "format", text: "field 15 of"},
		"a lost key in FlatBuffers": {
			data: inFormat(format.FlatBuffers, func(user object) { delete(user, "nickname") }), check: "format", text: "[].nickname is lost", steadyOnly: true},
		"CBOR wins for */*":  {before: rewriting("Accept", "*/*", "application/cbor"), check: "plain", text: "*/* gets CBOR"},
		"bytes sent as JSON": {after: forType("protobuf", asBuffer), check: "format", text: "the body is JSON"},
		"bytes sent as JSON, and called so": {
			after: forType("protobuf", func(a *answer) { asBuffer(a); a.header.Set("Content-Type", "application/json") }),
			check: "format", text: "asks for Protobuf gets JSON, and the body has another type"},
		"an empty Protobuf body": {after: forType("protobuf", func(a *answer) { a.body = nil }), check: "format", text: "the body is empty", steadyOnly: true},
		"an empty CBOR body":     {after: forType("cbor", func(a *answer) { a.body = nil }), check: "format", text: "the body is empty"},
		"an encoder that throws": {after: forType("cbor", func(a *answer) { a.status = 500 }), check: "format", text: "500 Internal Server Error"},
		"renamed keys": {
			data:  inFormat(format.JSON, func(user object) { user["UserName"] = user["userName"]; delete(user, "userName") }),
			check: "keys", text: "[].userName is renamed [].UserName"},
		"nulls dropped":           {data: inFormat("", func(user object) { delete(user, "note") }), check: "keys", text: "[].note is lost"},
		"an optional key dropped": {data: inFormat("", func(user object) { delete(user, "nickname") }), check: "keys", text: "[].nickname is lost", steadyOnly: true},
		"numbers quoted":          {data: inFormat(format.JSON, func(user object) { user["id"] = fmt.Sprint(user["id"]) }), check: "keys", text: "[].id has another type"},
		"a fraction lost in CBOR": {data: inFormat(format.CBOR, truncate), check: "format", text: "[].joined has lost its fraction"},
		"a fraction lost in JSON": {data: inFormat("", truncate), check: "keys", text: "[].joined has lost its fraction"},
		"a value altered": {
			data: inFormat(format.CBOR, func(user object) { user["userName"] = "?" }), check: "format", text: "[].userName has another value", steadyOnly: true},
		"no Vary for codings":     {after: forType("", func(a *answer) { a.header.Set("Vary", "Accept") }), check: "vary", text: "lacks Accept-Encoding,"},
		"no Vary for formats":     {after: forType("json", func(a *answer) { a.header.Set("Vary", "Accept-Encoding") }), check: "vary", text: "lacks Accept,"},
		"q=0 ignored for codings": {before: rewriting("Accept-Encoding", ";q=0", ""), check: "q=0", text: "every compression"},
		"q=0 ignored for formats": {before: rewriting("Accept", ";q=0", ""), check: "q=0", text: "gets MessagePack"},
		"gzip left out":           {before: rewriting("Accept-Encoding", "gzip", ""), check: "gzip", text: "others get br"},
		"br for gzip":             {before: rewriting("Accept-Encoding", "gzip", "br"), check: "coding", text: "asks for gzip gets another coding"},
		"compressed unasked": {
			before: func(r *http.Request) { r.Header.Set("Accept-Encoding", "gzip") }, check: "plain", text: "asks for no compression gets some"},
		"a coding that isn't applied": {
			after: func(r *http.Request, a *answer) {
				if r.Header.Get("Accept-Encoding") == "zstd" {
					a.header.Set("Content-Encoding", "zstd")
				}
			}, check: "coding", text: "isn't what its Content-Encoding says"},
		"no 304": {before: func(r *http.Request) { r.Header.Del("If-None-Match") }, check: "etag", text: "gives 200 OK, not 304", steadyOnly: true},
		"an ETag that never repeats": {
			after: forType("", func(a *answer) { a.header.Set("Etag", fmt.Sprintf(`"%d"`, serial.Add(1))) }), check: "etag", text: "changes though", steadyOnly: true},
		"a changed status": {after: forType("", func(a *answer) { a.status = 202 }), check: "status", text: "was 200 OK, and is now 202 Accepted"},
	} {
		for data, users := range map[string]func(int) []object{"steady": steadyUsers, "moving": movingUsers(1)} {
			if c.steadyOnly && data == "moving" {
				continue
			}
			t.Run(name+"/"+data, func(t *testing.T) {
				t.Parallel()
				s := &shop{users: users, before: c.before, data: c.data, after: c.after}
				wantFailure(t, run(t, s.capture(t), s), c.check, c.text)
			})
		}
	}
}

func TestAnETagMustChangeWithTheReply(t *testing.T) {
	t.Parallel()
	s := &shop{users: movingUsers(1), after: forType("", func(a *answer) { a.header.Set("Etag", `"v1"`) })}
	wantFailure(t, run(t, s.capture(t), s), "etag", "old data")
}
