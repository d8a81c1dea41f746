package target

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const hidden = "REDACTED"

var (
	// Paths hold records' keys, and decoders quote what they can't read.
	urlPath     = regexp.MustCompile(`(https?://[^/\s]+)/[^\s"']+`)
	quotedValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B'[^']*'\B|the number \S+|invalid value for .*`)
)

// Redact hides what may be the user's in text from elsewhere, such as a client's error: paths, quoted
// values, and the target's query and header values. The target may be nil.
func (t *Target) Redact(text string) string {
	if t != nil {
		text = t.hideSecrets(text)
	}
	return quotedValue.ReplaceAllString(urlPath.ReplaceAllString(text, "$1/…"), "…")
}

// shownPath is a URL's path with {id} in place of each key.
func shownPath(u *url.URL, keys []string) string {
	// Java's servers put the session after a semicolon.
	path, _, _ := strings.Cut(u.EscapedPath(), ";")
	segments := strings.Split(path, "/")
	plain := func(text string) string {
		unescaped, err := url.PathUnescape(text)
		if err != nil {
			unescaped = text
		}
		return strings.ToLower(unescaped)
	}
	for i, segment := range segments {
		if i > 0 && slices.ContainsFunc(keys, func(key string) bool {
			return plain(segment) == plain(key) || len(key) > 3 && strings.Contains(plain(segment), plain(key))
		}) {
			segments[i] = "{id}"
		}
	}
	return strings.Join(segments, "/")
}

func (t *Target) hideSecrets(text string) string {
	secrets := []string{t.url.RawQuery}
	for name, values := range t.Header {
		for _, value := range values {
			if name != "Accept" && name != "Accept-Encoding" {
				secrets = append(append(secrets, value), strings.Fields(value)...)
			}
		}
	}
	for _, secret := range secrets {
		// Hiding every "1" or "true" would garble the text and protect nothing.
		if len(secret) > 4 {
			text = strings.ReplaceAll(text, secret, hidden)
		}
	}
	return text
}

// RedactArguments returns a command line that is fit for a results file: without the values of
// --header, the user, password and query of --target and --store, or all but the host of a URL that is an INPUT.
func RedactArguments(arguments []string) []string {
	arguments = slices.Clone(arguments)
	for flag, redact := range map[string]func(string) string{"--header": redactHeader, "--target": redactURL, "--store": redactURL} {
		for i, argument := range arguments {
			if value, joined := strings.CutPrefix(argument, flag+"="); joined {
				arguments[i] = flag + "=" + redact(value)
			} else if argument == flag && i+1 < len(arguments) {
				arguments[i+1] = redact(arguments[i+1])
			}
		}
	}
	for i, argument := range arguments {
		if IsURL(argument) && (i == 0 || arguments[i-1] != "--target") {
			arguments[i] = redactInput(argument)
		}
	}
	return arguments
}

// redactInput hides the path too, since it may hold an id. The endpoint's name has the rest of it.
func redactInput(raw string) string {
	parsed, err := url.Parse(raw)
	if err != nil {
		return hidden
	}
	return parsed.Scheme + "://" + parsed.Host + "/" + hidden
}

func redactHeader(string) string { return hidden }

func redactURL(raw string) string {
	parsed, err := url.Parse(raw)
	if err != nil {
		return hidden
	}
	if parsed.User != nil {
		parsed.User = url.User(hidden)
	}
	if parsed.RawQuery != "" {
		parsed.RawQuery = hidden
	}
	return parsed.String()
}
