package secret

import (
	"net/url"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// Each case has its secret between « and ».
func split(marked string) (whole, before, hidden, after string) {
	before, rest, _ := strings.Cut(marked, "«")
	hidden, after, _ = strings.Cut(rest, "»")
	return before + hidden + after, before, hidden, after
}

func checkMasked(t *testing.T, marked string, mask func(string) string) {
	t.Helper()
	whole, before, hidden, after := split(marked)
	got := mask(whole)
	if strings.Contains(got, hidden) || !strings.HasPrefix(got, before) || !strings.HasSuffix(got, after) || len(got) > len(whole) {
		t.Errorf("%s\nbecame\n%s", marked, got)
	}
}

func TestOnlyTheSecretOfABodyChanges(t *testing.T) {
	const run = "9fQx7LmZ2pVt8RwK4nYc"
	for _, marked := range []string{
		`{"user": "ada", "password": "«correct horse»",  "note": "caf\u00e9 \/"}`,
		`{"tokens": {"access": "«abcdefgh»", "until": "2031-01-02T03:04:05Z"}, "n": 7}`,
		`{"apiKeys": ["«first-key»"], "keys": ["a"]}`,
		`{"pin": «48151623», "spin": 4815}`, `{"OTP_code": -«4815.1623»e2}`, `[{"X-Api-Key": "«abcdefgh»"}]`,
		`{"env": [{"name": "DB_PASSWORD", "value": "«abcdefgh»"}, {"name": "PORT", "value": "8080"}]}`,
		`{"text": "{\"client_secret\":\"«abcdefgh»\"}"}`,
		`{"query": "mutation { login(name: \"ada\", password: \"«abcdefgh»\") { id } }"}`,
		`{"link": "https://files.example/a.png?w=200&X-Amz-Signature=«abcdef012345»&h=100"}`,
		`{"data": "eyJ«hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.` + run + `»"}`,
		`{"seen": {"sk_live_«` + run + `»": 1}}`,
		`{"a": "use Bearer «` + run + `» next time"}`,
		`{"db": "postgres://shop:«hunter22»@db/shop"}`,
		`{"h": "$2b$«12$` + run + `»"}`,
		"{\"a\": 1}\n{\"secret\": \"«abcdefgh»\"}\n",
	} {
		checkMasked(t, marked, func(body string) string {
			masked := NewMasker().JSON([]byte(body))
			for line := range strings.Lines(string(masked)) {
				if !jsontext.Value(line).IsValid() {
					t.Errorf("not JSON: %s", line)
				}
			}
			return string(masked)
		})
	}
}

func TestOrdinaryDataStays(t *testing.T) {
	const body = `{"id": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "author": "Ada", "passenger": "Bo", "secretary": "Cy", "pinned": 12,
		"sessions": [{"title": "Basic cooking"}], "nextPageToken": "CiAKGjBpNDd2Nmp2", "usage": {"total_tokens": 120},
		"key": "colour", "value": "red", "sha": "da39a3ee5e6b4b0d3255bfef95601890afd80709", "token_type": "bearer", "url": "/a?page=2&code=US"}`
	if got := string(NewMasker().JSON([]byte(body))); got != body {
		t.Errorf("it became %s", got)
	}
	for _, broken := range []string{`{"password": "abc`, `{"a": 1} password`, `[1, 2`} {
		if got := NewMasker().JSON([]byte(broken)); got != nil {
			t.Errorf("%s can't be searched, but gave %s", broken, got)
		}
	}
}

func TestOnlyTheSecretOfAURLChanges(t *testing.T) {
	for _, marked := range []string{
		"http://shop/orders?size=20&q=a+b%20c&api_key=«abc%2Fdef»&pretty",
		"http://shop/orders?key=«abcdefgh»&cursor=9fQx7LmZ2pVt8RwK4nYc",
		"http://shop/orders?user%5Bpassword%5D=«abcdefgh»",
		"http://shop/orders?t=«9fQx7LmZ2pVt8RwK4nYc»&code=US",
		"http://shop/reset/eyJ«hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc»/confirm",
		"http://shop/graphql?variables=%7B%22pin%22%3A«48151623»%7D",
	} {
		checkMasked(t, marked, func(text string) string {
			address, err := url.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			return NewMasker().URL(address)
		})
	}
}

func TestOneSecretHasOneMaskWhereverItComesAgain(t *testing.T) {
	m := NewMasker()
	mask := strings.Split(string(m.JSON([]byte(`{"token":"abc12345"}`))), `"`)[3]
	again := string(m.JSON([]byte(`["\u0061bc12345"]`))) + m.URL(&url.URL{Path: "/abc12345", RawQuery: "t=abc12345"})
	if strings.Count(again, mask) != 3 || mask == "abc12345" {
		t.Errorf("the mask %s came again as %s", mask, again)
	}
	if other := NewMasker().JSON([]byte(`{"token":"abc12345"}`)); strings.Contains(string(other), mask) {
		t.Error("two captures have the same mask, so a guess could be checked")
	}
}
