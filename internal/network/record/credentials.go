package record

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// pathParameters is where Java's servers put the session.
var pathParameters = regexp.MustCompile(`;[^/]*`)

// withoutCredentials hides every value of the query, since any may be a key. A GraphQL operation's name
// stays, to group calls by.
func withoutCredentials(address url.URL) string {
	query := address.Query()
	for name := range query {
		if query.Get(name) == "" { // a bare word may be the key itself
			query.Del(name)
		} else if name != "operationName" {
			query.Set(name, "REDACTED")
		}
	}
	path := pathParameters.ReplaceAllString(address.EscapedPath(), "")
	return strings.TrimSuffix(address.Scheme+"://"+address.Host+path+"?"+query.Encode(), "?")
}

var (
	credentialKey = regexp.MustCompile(`(?i)pass(word|wd|phrase|code)|secret|credential|cookie|authorization|` +
		`(token|jwt|bearer|(api|access|private|auth|session)[-_]?key|session([-_]?id)?)$|^(auth|pass|pwd|pin|otp|sid)$`)
	maskSeed = maphash.MakeSeed()
)

// maskCredentials returns JSON in which every string under a key such as "password" or "access_token" is
// replaced. What isn't valid JSON can't be searched, and gives nil.
func maskCredentials(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	masked := bytes.Clone(content)
	d := jsontext.NewDecoder(bytes.NewReader(content), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	secretKeys := map[string]bool{}
	// keyDepth is the depth of the credential's key whose value is being read, or 0.
	for keyDepth := 0; ; {
		start := d.InputOffset()
		token, err := d.ReadToken()
		if errors.Is(err, io.EOF) {
			return masked
		} else if err != nil {
			return nil
		}
		depth := d.StackDepth()
		within, length := d.StackIndex(depth)
		isKey := token.Kind() == '"' && within == '{' && length%2 == 1
		switch {
		case keyDepth == 0 && isKey:
			key := token.String()
			if _, known := secretKeys[key]; !known {
				secretKeys[key] = credentialKey.MatchString(key)
			}
			if secretKeys[key] {
				keyDepth = depth
			}
			continue
		case keyDepth > 0 && !isKey && token.Kind() == '"':
			_, text, _ := bytes.Cut(masked[start:d.InputOffset()-1], []byte(`"`))
			scramble(text)
		}
		if depth == keyDepth {
			keyDepth = 0
		}
	}
}

// scramble swaps each character for a random one of its kind, and equal texts alike, so that the body's
// size and how it compresses stay close to what they were.
func scramble(text []byte) {
	random := rand.New(rand.NewPCG(maphash.Bytes(maskSeed, text), 0))
	for i, c := range text {
		kind := "ghijklmnopqrstuvwxyz"
		for _, other := range []string{"0123456789", "abcdef", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ", "-", "."} {
			if strings.IndexByte(other, c) >= 0 {
				kind = other
			}
		}
		text[i] = kind[random.IntN(len(kind))]
	}
}
