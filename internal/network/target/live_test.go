package target

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	"whichwire/internal/format"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

const orders = `[{"id": "Marked key", "total": 3}, {"id": "b", "total": 4}]`

// about asks for a payload of the sample, as JSON.
func about(t *testing.T, sample string, options workload.Options) Question {
	t.Helper()
	options.Stdin = strings.NewReader(sample)
	w, err := workload.Load([]string{"-"}, options)
	if err != nil {
		t.Fatal(err)
	}
	return Question{Workload: w, Payload: w.Payloads[0], Formats: []string{"json"}}
}

func reply(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// outcome is the first offer, if any, and all that the user is told.
func outcome(t *testing.T, url string, q Question) (*Offer, string) {
	t.Helper()
	offers, skipped, err := parse(t, url).Probe(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if len(offers) == 0 {
		return nil, fmt.Sprint(skipped)
	}
	return &offers[0], fmt.Sprint(offers[0].Warnings)
}

func TestRedirectsAreNamedAndSignInPagesRefused(t *testing.T) {
	for _, c := range []struct {
		to, page, want string
		refused        bool
	}{
		{"/login?state=hunter2", "<html>", "redirects to /login, a sign-in page", true},
		{"/users/sign_in;jsessionid=hunter2", "{}", "redirects to /users/sign_in, a sign-in page", true},
		{"/welcome", `<input name=p type="password">`, "redirects to /welcome, a sign-in page", true},
		{"/gate?next=%2Forders", "<html>", "redirects to /gate, a sign-in page", true},
		{"/v2/authors?key=hunter2", "{}", "GET /orders redirects to /v2/authors.", false},
		{"/orders/", "<html>", "GET /orders redirects to /orders/.", false},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/orders" {
				w.Header().Set("Location", c.to)
				w.WriteHeader(http.StatusFound)
			}
			_, _ = io.WriteString(w, c.page)
		})
		offer, told := outcome(t, url+"/orders", Question{})
		if (offer == nil) != c.refused || !strings.Contains(told, c.want) || strings.Contains(told, "hunter2") {
			t.Errorf("%s: offer %v, told %s", c.to, offer, told)
		}
	}
}

func TestTheURLItselfIsTriedWhateverTheRouteAnswers(t *testing.T) {
	for _, status := range []int{200, 400, 401, 403, 404, 405, 500} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/orders" {
				reply("application/json", orders)(w, r)
				return
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "<html>")
		})
		if offer, told := outcome(t, url+"/orders", about(t, orders, workload.Options{})); offer == nil || offer.URLs[0] != url+"/orders" {
			t.Errorf("%d: offer %v, told %s", status, offer, told)
		}
	}
}

func TestARecordsKeyIsNeverShown(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.ToLower(r.URL.EscapedPath())+".json", http.StatusFound)
	}
	for _, handler := range []http.HandlerFunc{http.NotFound, redirect} {
		_, told := outcome(t, serve(t, handler), about(t, orders, workload.Options{Records: []string{"single"}}))
		if !strings.Contains(told, "GET /records/{id} ") || strings.Contains(strings.ToLower(told), "marked") {
			t.Errorf("told %s", told)
		}
	}
}

func TestRepliesAreReadAsFilesAre(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(orders, ""), "\x00") + "\x00"
	for _, c := range []struct {
		contentType, body, want string
		accepted, decodable     bool
	}{
		{"text/plain", orders, "[]", true, true},
		{"application/json", "\ufeff" + orders, "[]", true, false},
		{"application/json", utf16, "[]", true, false},
		{"application/json; charset=iso-8859-1", "[{\"id\": \"caf\xe9\"}]", "[]", true, false},
		{"application/x-ndjson", "{\"id\": \"a\"}\n{\"id\": \"b\"}\n", "[]", true, false},
		{"application/json", `[{"id": "a", "coupon": "hunter2"}]`, `has "coupon", which the input lacks`, true, true},
		{"application/json", `[{"error": "hunter2"}]`, "none of the input's keys", false, false},
		{"application/json", `[{"total": "hunter2"}]`, "doesn't decode", false, false},
		{"text/html", "<html>hunter2", `Content-Type "text/html"`, false, false},
	} {
		offer, told := outcome(t, serve(t, reply(c.contentType, c.body)), about(t, orders, workload.Options{}))
		if (offer != nil) != c.accepted || c.accepted && offer.Decodable != c.decodable || !strings.Contains(told, c.want) || strings.Contains(told, "hunter2") {
			t.Errorf("%q: offer %+v, told %s", c.body, offer, told)
		}
	}
	wrapped := `{"data": ` + orders + `}`
	if offer, told := outcome(t, serve(t, reply("application/json", wrapped)), about(t, wrapped, workload.Options{Unwrap: "data"})); offer == nil {
		t.Errorf("an envelope: told %s", told)
	}
}

func TestEveryFormatMayHoldAFieldThatTheInputLacks(t *testing.T) {
	q := about(t, `{"id": "a"}`, workload.Options{})
	newer := about(t, `{"id": "a", "coupon": "b"}`, workload.Options{})
	for name, want := range map[string]string{"protobuf": "field number 2", "protojson": `"coupon"`, "cbor": `"coupon"`, "msgpack": `"coupon"`} {
		f, _ := format.Named(name)
		body, _ := f.Encode(newer.Workload.Root, newer.Workload.Data)
		q.Formats = []string{name}
		if offer, told := outcome(t, serve(t, reply(f.MediaType, string(body))), q); offer == nil || !strings.Contains(told, want) {
			t.Errorf("%s: told %s", name, told)
		}
	}
	q.Formats = []string{"protobuf"}
	another := protowire.AppendVarint(protowire.AppendTag(nil, 9, protowire.VarintType), 1)
	if offer, _ := outcome(t, serve(t, reply("application/x-protobuf", string(another))), q); offer != nil {
		t.Error("another message was accepted")
	}
}

func TestNoContentIsASuccessOnlyWithNothingToDecode(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	if offer, told := outcome(t, url, Question{}); offer == nil {
		t.Errorf("told %s", told)
	}
	if offer, told := outcome(t, url, about(t, orders, workload.Options{})); offer != nil || !strings.Contains(told, "no INPUT") {
		t.Errorf("told %s", told)
	}
}

func TestAReplyThatDecompressesPastTheLimitCostsNoMemory(t *testing.T) {
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, _ = packer.Write(make([]byte, 1<<20))
	_ = packer.Close()
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(bytes.Repeat(member.Bytes(), 1024))
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, told := outcome(t, url, Question{})
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; !strings.Contains(told, "256 MiB once decompressed") || spent > 32<<20 {
		t.Errorf("allocated %d bytes, told %s", spent, told)
	}
}

func TestAPrivateCertificateIsTrustedOnlyWhenNamed(t *testing.T) {
	server := httptest.NewTLSServer(reply("application/json", orders))
	defer server.Close()
	to := parse(t, server.URL)
	if _, _, err := to.Probe(t.Context(), Question{}); err == nil || !strings.Contains(err.Error(), "--ca-cert") {
		t.Errorf("got %v", err)
	}

	file := filepath.Join(t.TempDir(), "ca.pem")
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("hunter2")})
	_ = os.WriteFile(file, key, 0o600)
	if err := to.Trust(file); !badinput.Is(err) {
		t.Errorf("a key alone: %v", err)
	}
	_ = os.WriteFile(file, append(key, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})...), 0o600)
	if err := to.Trust(file); err != nil || strings.Contains(to.RootCA, "PRIVATE") {
		t.Fatalf("%v, %s", err, to.RootCA)
	}
	if offers, _, err := to.Probe(t.Context(), Question{}); len(offers) != 1 {
		t.Error(err)
	}
}

func TestRedactHidesPathsAndQuotedValues(t *testing.T) {
	var none *Target
	got := none.Redact(`GET http://127.0.0.1:1/records/hunter2 can't read 'hunter2', and isn't "hunter2"`)
	if want := `GET http://127.0.0.1:1/… can't read …, and isn't …`; got != want {
		t.Errorf("got %s", got)
	}
}
