package secret

import (
	"regexp"
	"strings"

	"whichwire/internal/input"
)

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// Names are matched as lower-case words with one space between them, however they were spelled.
var (
	wordStart  = regexp.MustCompile(`([a-z\d])([A-Z])`)
	separators = regexp.MustCompile(`[^a-z]+`)

	secretName = anyOf(
		`pass ?(word|wd|phrase|code)|secret(s|key)?\b|credential|cookie|authorization|mnemonic`,
		`(token|jwt|bearer|sess(ion)? ?id)s?( (value|hash|string))?$|session$`,
		`(api|app|access|private|auth|session|signing|encryption|licen[cs]e|master|subscription) ?keys?( (value|hash))?$`,
		`\b(auth|pass|pwd|pw|pin|[th]?otp|sid|csrf|xsrf|cvv|cvc|ssn|signature|hmac)( (codes?|number|hash))?$`,
		`\b(auth|recovery|backup|verification|security|access|reset|mfa|fa|one time) codes?$`,
		`\b(card number|credit card|code verifier|connection string)$`,
	)
	// A place in a list and a count of a model's tokens open nothing, and a server needs them as they were.
	harmlessName = anyOf(
		`\b(page|paging|pagination|next|continuation|cursor|sync) ?token$`,
		`\b(max|num|total|prompt|completion|input|output|cached|reasoning) tokens$`,
	)
	// In a body these names mostly hold ordinary data.
	secretParameter = regexp.MustCompile(`(?i)^(key|sig|appid|ticket)$`)
	// placeParameter names a record or a page, so its value looks random without being a secret.
	placeParameter = regexp.MustCompile(`(?i)ids?$|cursor|after|before|page|next|continu|sync|hash|^(query|extensions|variables)$`)
)

// Named reports whether a key, field, header or cookie of this name holds a secret.
func Named(name string) bool {
	words := strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2"))
	words = strings.TrimSpace(separators.ReplaceAllString(words, " "))
	return secretName.MatchString(words) && !harmlessName.MatchString(words)
}

// InQuery is stricter than a body's rule, since queries often carry a key under a short name.
func InQuery(name, value string) bool {
	const shortestCode, shortestToken, scraps = 6, 20, 4
	switch {
	case Named(name) || secretParameter.MatchString(name):
		return true
	case name == "code": // a login's, unless it is as short as a country's
		return len(value) >= shortestCode
	default:
		return !placeParameter.MatchString(name) && input.IsRandom(value, shortestToken, scraps)
	}
}

// shaped matches what is a secret under any name. In each pattern the group is the part to mask, so the
// prefix that tells its kind stays.
var shaped = anyOf(
	`\beyJ([\w-]{5,}\.[\w-]+\.[\w.-]*)`, // a JSON Web Token
	`\b(?:Bearer|Basic) ([\w.~+/-]*[\d=][\w.~+/=-]*|[\w.~+/=-]{20,})`,
	`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^-]+)`,
	`://[^/\s:@]*:([^/\s@]+)@`,                                             // a password in a URL
	`(?:\$2[abxy]\$|\$argon2\w*\$|\$scrypt\$|\bpbkdf2_\w+\$)([\w$./+=,]+)`, // a password's hash
	`\b(?:[sr]k_live_|[sr]k_test_|whsec_|gh[pousr]_|github_pat_|npm_|hf_|shpat_)(\w{16,})`,
	`\b(?:sk-|glpat-|xox[abeprs]-|AIza|ya29\.)([\w-]{20,})`,
	`\b(?:AKIA|ASIA)([A-Z\d]{16})\b`,
)

var (
	// parameter is name=value, as in a link that a body holds.
	parameter = regexp.MustCompile(`([\w.%\[\]-]+)=([^&;#?\s"'<>]+)`)
	// argument is name: "value", as in the text of a GraphQL query.
	argument = regexp.MustCompile(`(\w+)"?\s*[:=]\s*"((?:[^"\\]|\\.)+)"`)
)
