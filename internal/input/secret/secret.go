// Package secret masks the values that are named or shaped like credentials, and keeps all other data.
// A mask is random text of the same length and kind, so sizes and compression stay close to what they were.
package secret

import (
	"hash/maphash"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Masker gives equal secrets equal masks. Its seed is never stored, so a guess can't be checked against a
// mask. It is not safe for concurrent use.
type Masker struct {
	// Masked counts the values that it has replaced.
	Masked int

	seed maphash.Seed
	// names remembers Named, and known the secrets that may come again under another name.
	names, known map[string]bool
}

// NewMasker returns a Masker whose masks are unlike any other's.
func NewMasker() *Masker {
	return &Masker{seed: maphash.MakeSeed(), names: map[string]bool{}, known: map[string]bool{}}
}

// Label stands for a text without holding any of it.
func (m *Masker) Label(text string) string {
	return strconv.FormatUint(maphash.String(m.seed, "label "+text), 36)
}

// Learn has a secret masked from now on wherever it is a whole value. One that could be a word is left alone.
func (m *Masker) Learn(secret string) {
	const shortest = 8
	if len(secret) >= shortest && strings.ContainsAny(secret, "0123456789") && !isTime(secret) {
		m.known[secret] = true
	}
}

// place is where a value lies in a body. The zero place is the top.
type place struct {
	// named is true directly under a secret's name, and within at any depth below one.
	named, within bool
}

// under returns the place of the member that has this name.
func (m *Masker) under(parent place, name string) place {
	named, seen := m.names[name]
	if !seen {
		named = Named(name)
		m.names[name] = named
	}
	return place{named: named, within: named || parent.within}
}

// string masks a string at a place in a body.
func (m *Masker) string(at place, text string) string {
	if at.named {
		m.Learn(text)
	}
	if at.within && !isTime(text) {
		return m.scramble(text)
	}
	return m.Text(text)
}

// number masks a number's digits. The result is no longer, and has no leading zero.
func (m *Masker) number(literal string) string {
	digits, _, _ := strings.Cut(strings.ToLower(literal), "e")
	masked := m.scramble(digits)
	// With a first digit of 1, a long number still fits the integer type that it had.
	const fitsAnyType = 9
	first := strings.IndexAny(masked, "0123456789")
	if first >= 0 && (masked[first] == '0' || len(digits) > fitsAnyType) {
		masked = masked[:first] + "1" + masked[first+1:]
	}
	return masked + literal[len(digits):]
}

// Text masks the secrets within a text that isn't one by its name.
func (m *Masker) Text(text string) string {
	const shortest = 8
	if len(text) < shortest {
		return text
	}
	if m.known[text] {
		return m.scramble(text)
	}
	if text[0] == '{' || text[0] == '[' {
		if masked := m.JSON([]byte(text)); masked != nil {
			return string(masked)
		}
	}
	text = replaceLastGroup(shaped, text, func(_, value string) string { return m.scramble(value) })
	if strings.Contains(text, "=") {
		text = replaceLastGroup(parameter, text, m.parameter)
	}
	if strings.Contains(text, `"`) {
		text = replaceLastGroup(argument, text, func(name, value string) string { return m.string(m.under(place{}, name), value) })
	}
	return text
}

// URL masks an address, and leaves out its user and the ;parameters in which Java's servers put the session.
// Whatever else it has stays as it was spelled, so that the call can be made again.
func (m *Masker) URL(address *url.URL) string {
	segments := strings.Split(address.EscapedPath(), "/")
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		segments[i] = m.escaped(segment, m.Text)
	}
	masked := url.URL{Scheme: address.Scheme, Host: address.Host}
	pairs := strings.Split(address.RawQuery, "&")
	for i, pair := range pairs {
		if name, value, found := strings.Cut(pair, "="); found {
			pairs[i] = name + "=" + m.parameter(name, value)
		} else {
			pairs[i] = m.parameter("", pair)
		}
	}
	return strings.TrimSuffix(masked.String()+strings.Join(segments, "/")+"?"+strings.Join(pairs, "&"), "?")
}

func (m *Masker) parameter(name, value string) string {
	if plain, err := url.QueryUnescape(name); err == nil {
		name = plain
	}
	return m.escaped(value, func(plain string) string {
		if InQuery(name, plain) && !strings.HasPrefix(plain, "{") {
			return m.scramble(plain)
		}
		return m.Text(plain)
	})
}

// escaped applies a mask to the text that a part of a URL stands for.
func (m *Masker) escaped(part string, mask func(string) string) string {
	plain, err := url.PathUnescape(part)
	if err != nil {
		plain = part
	}
	masked := mask(plain)
	if masked == plain {
		return part
	}
	// A plus was left as it was above, since it may stand for a space.
	return strings.NewReplacer("+", "%20", "%2B", "+").Replace(url.QueryEscape(masked))
}

// replaceLastGroup replaces the last group of each match. mask gets the first group and the last.
func replaceLastGroup(pattern *regexp.Regexp, text string, mask func(first, last string) string) string {
	var out strings.Builder
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		var groups []int
		for _, index := range match[2:] {
			if index >= 0 {
				groups = append(groups, index)
			}
		}
		start, end := groups[len(groups)-2], groups[len(groups)-1]
		out.WriteString(text[done:start])
		out.WriteString(mask(text[groups[0]:groups[1]], text[start:end]))
		done = end
	}
	return out.String() + text[done:]
}

// kinds keep hex as hex, a UUID as a UUID and base64 as base64. Any other byte becomes a letter.
var kinds = []string{"ghijklmnopqrstuvwxyz", "0123456789", "abcdef", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ", "-", ".", "="}

func (m *Masker) scramble(text string) string {
	m.Masked++
	random := rand.New(rand.NewPCG(maphash.String(m.seed, text), 0))
	masked := []byte(text)
	for i, c := range masked {
		kind := kinds[0]
		for _, other := range kinds {
			if strings.IndexByte(other, c) >= 0 {
				kind = other
			}
		}
		masked[i] = kind[random.IntN(len(kind))]
	}
	return string(masked)
}

// isTime spares a token's expiry, which would no longer read as a time.
func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
