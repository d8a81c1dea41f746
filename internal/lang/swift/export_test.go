package swift_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"whichwire/internal/format"
	"whichwire/internal/lang/swift"
	"whichwire/internal/sys/child"
	"whichwire/internal/workload"
)

// app is testdata/check, built on the exported package. It is a debug build, in which Swift also traps
// on a bad index into an unsafe buffer.
type app struct {
	*workload.Workload
	path string
}

func TestExportedPackage(t *testing.T) {
	w, dir := kinds(t), t.TempDir()
	check := filepath.Join(dir, "check")
	must(t, swift.Language.Export(w, "", filepath.Join(dir, "Models")))
	must(t, swift.Language.Export(shopAPI(t), "shop.v1", filepath.Join(dir, "Shop")))
	must(t, os.CopyFS(check, os.DirFS("testdata/check")))
	_, err := child.Output(t.Context(), check, nil, "swift", "build", "-Xswiftc", "-warnings-as-errors", "-Xswiftc", "-gnone", "--disable-index-store")
	must(t, err)
	a := app{w, filepath.Join(check, ".build", "debug", "check")}
	t.Run("client", a.testClient)
	t.Run("bodies, queries and headers", a.testRequests)
	t.Run("dates", a.testDates)
	t.Run("damaged Protobuf", a.testDamage)
	t.Run("deep Protobuf", a.testDepth)
}

func (a app) ask(t *testing.T, command string, arguments ...string) []string {
	t.Helper()
	cmd := child.Command(t.Context(), []string{"no_proxy=*"}, a.path)
	cmd.Stdin = strings.NewReader(command + " " + strings.Join(arguments, "\n"+command+" ") + "\n")
	var stderr child.Tail
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	answers := strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n")
	if err != nil || len(answers) != len(arguments) {
		t.Fatalf("%d answers to %d questions: %v: %s", len(answers), len(arguments), err, &stderr)
	}
	return answers
}

func (a app) testClient(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		switch r.Header.Get("Accept") + " " + r.RequestURI {
		case "application/x-protobuf /v1/records?start=1&limit=1":
			_, _ = w.Write(encode(t, format.Protobuf, a.Root, a.Data))
		case "application/json /v1/records/a%2Fb%20%C3%A9%3F":
			_, _ = w.Write(encode(t, format.JSON, a.Record, a.Records[0]))
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	expect(t, format.JSON, a.Root, a.Data, []byte(a.ask(t, "list", server.URL+"/v1/")[0]))
	expect(t, format.JSON, a.Record, a.Records[0], []byte(a.ask(t, "get", server.URL+"/v1")[0]))
	if answer := a.ask(t, "list", server.URL)[0]; !strings.Contains(answer, "status: 404") {
		t.Errorf("a 404 gave %s", answer)
	}
}

func shopAPI(t *testing.T) *workload.Workload {
	w, err := workload.Load([]string{"testdata/put_order.har"}, workload.Options{})
	must(t, err)
	return w
}

func (a app) testRequests(t *testing.T) {
	requests := make(chan string, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s %q %s %s %q", r.Method, r.URL.EscapedPath(), r.URL.Query(), r.Header.Get("X-Trace"), r.Header.Get("Content-Type"), body)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"total":7}`)
	}))
	defer server.Close()
	if answer := a.ask(t, "order", server.URL)[0]; answer != `{"total":7}` {
		t.Fatalf("the reply was read as %s", answer)
	}
	for _, want := range []string{
		`PUT /orders/a%2Fb map["n":["2"] "q":["1+1 = é&x"]] t1 application/x-protobuf "\n\x04bolt"`,
		`PUT /orders/7 map[] own application/json "{\"sku\":\"bolt\"}"`,
	} {
		if got := <-requests; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func (a app) testDates(t *testing.T) {
	first, last := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 23, 59, 59, 999e6, time.UTC)
	times := []time.Time{first, last, time.Unix(0, 0), time.Unix(-1, 999999e3), time.Date(2000, 2, 29, 0, 0, 0, 0, time.UTC)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		zone := time.FixedZone("", (random.IntN(2879)-1439)*60)
		anyYear := time.Unix(first.Unix()+86400+random.Int64N(last.Unix()-first.Unix()-2*86400), random.Int64N(1e3)*1e6)
		near2001 := time.Unix(978307200-(1<<33-1)+random.Int64N(1<<34-1), random.Int64N(1e6)*1e3)
		times = append(times, anyYear.In(zone), near2001.In(zone))
	}
	var texts []string
	for _, at := range times {
		texts = append(texts, at.Format(time.RFC3339Nano))
	}
	for i, answer := range a.ask(t, "date", texts...) {
		text, seconds, _ := strings.Cut(answer, " ")
		if got, err := time.Parse(time.RFC3339Nano, text); err != nil || !got.Equal(times[i]) || seconds != fmt.Sprint(got.Unix()) {
			t.Fatalf("%s became %s", texts[i], answer)
		}
	}
	bad := []string{
		"", "2018-10-06", "1900-02-29T00:00:00Z", "2018-13-01T00:00:00Z", "0000-01-01T00:00:00Z", "2018-10-06T24:00:00Z",
		"2018-10-06T14:30:00", "2018-10-06T14:30:00.Z", "2018-10-06T14:30:00.0123456789Z", "2018-10-06T14:30:00Zx",
	}
	for i, answer := range a.ask(t, "date", bad...) {
		if !strings.HasPrefix(answer, "error:") {
			t.Errorf("%q was read as %s", bad[i], answer)
		}
	}
}

// testDamage wants the same verdict as protobuf-go on every input, and the same values.
func (a app) testDamage(t *testing.T) {
	catalog := a.Root.Fields[0]
	whole := encode(t, format.Protobuf, catalog.Message, a.Data.Get(catalog))
	inputs := [][]byte{
		slices.Concat(whole, whole),
		client(0x68, 0x01, 0x6a, 0x02, 0x03, 0x04, 0x72, 0x08, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f), // each list in the other's packing
		client(0xa3, 0x06, 0x0b, 0x08, 0x01, 0x0c, 0xa4, 0x06, 0x10, 0x07),                   // unknown groups, nested
		client(0xa3, 0x06, 0x0c), // a group closed by another's tag
		client(0x8a, 0x01, 0x02, 0x10, 0x01, 0x8a, 0x01, 0x02, 0x18, 0x02),         // a message in two parts
		client(0x92, 0x01, 0x01, 'x', 0x9a, 0x01, 0x00),                            // two members of a oneof
		client(0x0a, 0x03, 0xed, 0xa0, 0x80), client(0x0a, 0x03, 0xf0, 0x90, 0x80), // a surrogate, and a cut character
		client(0x0a, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01), // a length of 2^64-1
	}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range whole {
		inputs = append(inputs, whole[:i])
		for bit := range 8 {
			flipped := slices.Clone(whole)
			flipped[i] ^= 1 << bit
			inputs = append(inputs, flipped, slices.Clone(flipped))
			inputs[len(inputs)-1][random.IntN(len(whole))] = byte(random.Uint32())
		}
	}
	// protobuf-go's reflective decoder panics on a map entry whose key comes again with another wire type.
	noVerdict := errors.New("no verdict")
	read := func(data []byte) (_ protoreflect.ProtoMessage, err error) {
		defer func() {
			if recover() != nil {
				err = noVerdict
			}
		}()
		message := dynamicpb.NewMessage(catalog.Message.Desc)
		return message, proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, message)
	}
	accepted := 0
	for i, answer := range a.recode(t, inputs...) {
		want, err := read(inputs[i])
		if errors.Is(err, noVerdict) {
			continue
		}
		if refused := strings.HasPrefix(answer, "error:"); refused != (err != nil) {
			t.Fatalf("%x: Swift says %s, and protobuf-go %v", inputs[i], answer, err)
		} else if refused {
			continue
		}
		accepted++
		recoded, _ := base64.StdEncoding.DecodeString(answer)
		if got, err := read(recoded); err != nil || !proto.Equal(want, got) {
			t.Fatalf("%x:\nwant %v\ngot  %v (%v)", inputs[i], want, got, err)
		}
	}
	t.Logf("%d of %d inputs were still valid", accepted, len(inputs))
}

func (a app) testDepth(t *testing.T) {
	nested := func(levels int) []byte {
		var inner []byte
		for range levels - 2 {
			inner = protowire.AppendBytes([]byte{0x8a, 0x01}, inner)
		}
		return client(inner...)
	}
	answers := a.recode(t, nested(100), nested(101), slices.Repeat([]byte{0x13}, 100_000))
	if answers[0] != base64.StdEncoding.EncodeToString(nested(100)) {
		t.Errorf("100 levels gave %s", answers[0])
	}
	for _, answer := range answers[1:] {
		if !strings.Contains(answer, "nested too deeply") {
			t.Errorf("too many levels gave %.100s", answer)
		}
	}
}

func (a app) recode(t *testing.T, inputs ...[]byte) []string {
	var texts []string
	for _, input := range inputs {
		texts = append(texts, base64.StdEncoding.EncodeToString(input))
	}
	return a.ask(t, "protobuf", texts...)
}

// client is a Catalog that holds one Client with these bytes.
func client(fields ...byte) []byte { return protowire.AppendBytes([]byte{0x0a}, fields) }
