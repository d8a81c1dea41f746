//go:build unix

package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

// plantedAPI is a random session in which every value is a mark. Its secrets are named or shaped like
// secrets, and its data is not.
type plantedAPI struct {
	random        *rand.Rand
	calls         []plantedCall
	secrets, data []string
}

type plantedCall struct {
	method, target, request, reply string
	headers                        []string
	cookie                         string
}

type members = map[string]any

func (a *plantedAPI) pick(choices ...string) string { return choices[a.random.IntN(len(choices))] }

func (a *plantedAPI) mark(list *[]string, length int, alphabets ...string) string {
	var mark []byte
	for i := range length {
		alphabet := alphabets[i%len(alphabets)]
		mark = append(mark, alphabet[a.random.IntN(len(alphabet))])
	}
	*list = append(*list, string(mark))
	return string(mark)
}

func (a *plantedAPI) secret() string {
	return a.mark(&a.secrets, 20+a.random.IntN(20), "ghjkmnpqrstvwxz", "23456789", "GHJKMNPQRSTVWXZ")
}

func (a *plantedAPI) datum() string { return a.mark(&a.data, 14, "abcdef", "123456789") }

func (a *plantedAPI) shapedSecret() string {
	return fmt.Sprintf(a.pick("eyJhbGciOiJub25lIn0.e30.%s", "sk_live_%s", "ghp_%s", "AIza%s"), a.secret())
}

func (a *plantedAPI) secretName() string {
	return a.pick("password", "newPassword", "client_secret", "accessToken", "refresh-token", "API_KEY", "sessionId", "private_key")
}

func (a *plantedAPI) body() string {
	pin, _ := strconv.Atoi(a.mark(&a.secrets, 9, "123456789"))
	hiding := []members{
		{a.secretName(): a.secret()},
		{"tokens": members{"access": a.secret(), "refresh": a.secret()}},
		{"apiKeys": []any{a.secret(), members{"text": a.secret()}}},
		{a.pick("pin", "otp", "otpCode"): pin},
		{"settings": []members{{"name": a.secretName(), "value": a.secret()}}},
		{"note": "It was " + a.shapedSecret() + " then."},
		{"link": "https://files.example/a?" + a.secretName() + "=" + a.secret()},
		{"seen": members{a.shapedSecret(): 1, a.datum() + "@example.com": 2}},
		{"packed": fmt.Sprintf(`{%q:%q}`, a.secretName(), a.secret())},
	}
	body := members{"id": a.datum()}
	for i, part := range hiding {
		var nested any = part
		for range a.random.IntN(3) {
			nested = []any{members{"inner": nested}, []any{nested}}[a.random.IntN(2)]
		}
		body["part"+string(rune('A'+i))] = nested
	}
	text, _ := json.Marshal(body)
	return string(text)
}

func plant(seed uint64) *plantedAPI {
	a := &plantedAPI{random: rand.New(rand.NewPCG(seed, 0))}
	for _, route := range []string{"GET /orders/" + a.datum(), "POST /login", "GET /reset/" + a.shapedSecret() + "/state"} {
		method, path, _ := strings.Cut(route, " ")
		token := a.secret()
		query := url.Values{"q": {a.datum()}, a.secretName(): {a.secret()}, a.pick("key", "sig", "t"): {a.secret()}, "id": {token}}
		c := plantedCall{
			method: method, target: path + ";jsessionid=" + a.secret() + "?" + query.Encode(), reply: a.body(), cookie: "sid=" + a.secret(),
			headers: []string{"Authorization", "Bearer " + token, "Cookie", "a=" + a.secret(), "X-Anything", a.secret(), "Content-Type", "application/json"},
		}
		if method == http.MethodPost {
			c.request = a.body()
		}
		a.calls = append(a.calls, c)
	}
	return a
}

func (a *plantedAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	at := slices.IndexFunc(a.calls, func(c plantedCall) bool { return strings.HasPrefix(r.URL.Path, c.target[:len("/login")]) })
	c := a.calls[max(at, 0)]
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Set-Cookie", c.cookie)
	_, _ = io.WriteString(w, c.reply)
}

// capture is the session as a browser saves it, with nothing masked.
func (a *plantedAPI) capture(t *testing.T) string {
	var entries []members
	for _, c := range a.calls {
		var headers []members
		for pair := range slices.Chunk(c.headers, 2) {
			headers = append(headers, members{"name": pair[0], "value": pair[1]})
		}
		entries = append(entries, members{
			"request": members{
				"method": c.method, "url": "https://shop.invalid" + c.target, "headers": headers,
				"postData": members{"mimeType": "application/json", "text": c.request},
			},
			"response": members{
				"status": 200, "headers": []members{{"name": "Set-Cookie", "value": c.cookie}},
				"content": members{"mimeType": "application/json", "text": c.reply},
			},
		})
	}
	text, _ := json.Marshal(members{"log": members{"entries": entries}})
	return clitest.File(t, "shop.har", string(text))
}

// found returns the marks that a text holds, as they are or in base64 at any of its three offsets.
func found(text string, marks []string) (held []string) {
	for _, mark := range marks {
		spellings := []string{mark}
		for offset := range 3 {
			whole := mark[offset:][:(len(mark)-offset)/3*3]
			spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(whole)), base64.URLEncoding.EncodeToString([]byte(whole)))
		}
		if slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(text, spelling) }) {
			held = append(held, mark)
		}
	}
	return held
}

// holdsNone runs a command, looks for the marks in all that it prints and writes, and returns that text.
func holdsNone(t *testing.T, marks []string, args ...string) (clitest.Result, string) {
	t.Helper()
	result := clitest.Run(t, args...)
	text := result.OK(t) + result.Stderr
	err := filepath.WalkDir(result.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text += "\n" + path + "\n" + readFile(t, path)
		}
		return err
	})
	if held := found(text, marks); err != nil || len(held) > 0 {
		at := strings.Index(text, append(held, "")[0])
		t.Errorf("%s gives away %q, %v: %.300s", args[0], held, err, text[max(at-150, 0):])
	}
	return result, text
}

func TestPlantedSecretsReachNoOutput(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			a := plant(seed)
			capture, everything := a.capture(t), slices.Concat(a.secrets, a.data)

			r := startRecording(t, a)
			for _, c := range a.calls {
				bodyOf(t, send(t, c.method, r.url+c.target, strings.NewReader(c.request), c.headers...))
			}
			r.stop(t)
			recorded := readFile(t, r.file)
			if secrets, data := found(recorded, a.secrets), found(recorded, a.data); len(secrets) > 0 || len(data) != len(a.data) {
				t.Errorf("record kept the secrets %q, and %d of %d other values:\n%s", secrets, len(data), len(a.data), recorded)
			}
			engine := []string{"k6", "gatling", "locust"}[seed%3]
			if _, project := holdsNone(t, a.secrets, "export", engine, capture); len(found(project, a.data)) == 0 {
				t.Errorf("the %s project holds none of the data", engine)
			}

			// verify has most to say of a server whose every reply has changed.
			changed := plant(seed)
			for i := range changed.calls {
				changed.calls[i].reply = changed.body()
			}
			server := httptest.NewServer(changed)
			defer server.Close()
			failed := clitest.Run(t, "verify", capture, "--target", server.URL, "--json")
			if held := found(failed.Stdout+failed.Stderr, slices.Concat(changed.secrets, changed.data)); failed.Code != exitFailed || len(held) > 0 {
				t.Errorf("verify exits %d and gives away %q:\n%s", failed.Code, held, failed.Stdout)
			}

			holdsNone(t, everything, "schema", capture)
			holdsNone(t, everything, "verify", capture, "--target", r.direct, "--header", "Cookie: a="+a.secrets[0], "--out", "checks")
			var saved []string
			for _, input := range []string{capture, plant(seed + 100).capture(t)} {
				sized, _ := holdsNone(t, everything, "size", input)
				saved = append(saved, filepath.Join(sized.Dir, defaultOut, "results.json"))
			}
			holdsNone(t, everything, "compare", saved[1], saved[0])
		})
	}
}

// A run has every stage, so codec, fetch and load need no turn of their own.
func TestPlantedSecretsStayOutOfARun(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	a := plant(7)
	server := httptest.NewServer(a)
	defer server.Close()
	everything := slices.Concat(a.secrets, a.data)
	run, _ := holdsNone(t, everything, "run", a.capture(t), "--quick", "--format", "json,protobuf", "--compression", "none", "--network", "loopback",
		"--target", server.URL+"?key="+a.secrets[0], "--header", "Cookie: session="+a.secrets[1])
	saved := filepath.Join(run.Dir, defaultOut, "results.json")
	for _, kind := range []string{"markdown", "csv", "bench"} {
		holdsNone(t, everything, "report", saved, "--format", kind)
	}
}
