package target

import (
	"net/url"
	"slices"
	"strings"
)

const hidden = "REDACTED"

// Redact hides the target's query and header values in text from elsewhere, such as a client's error.
func (t *Target) Redact(text string) string {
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
// --header, or the user, password and query of --target and --store.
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
	return arguments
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
