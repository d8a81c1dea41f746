package openapi

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	version     = regexp.MustCompile(`^"?[23]\b`)
	yamlVersion = regexp.MustCompile(`(?m)^["']?(openapi|swagger)["']? *: +["']?[23]\b`)
)

func isJSON(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

// Is knows an OpenAPI or a Swagger document, in JSON or YAML, by the keys at its top.
func Is(text string) bool {
	if !strings.Contains(text, "openapi") && !strings.Contains(text, "swagger") {
		return false
	}
	if !isJSON(text) {
		return !strings.HasPrefix(strings.TrimSpace(text), "[") && yamlVersion.MatchString(text)
	}
	d := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	_, err := d.ReadToken()
	versioned, described := false, false
	for err == nil && d.PeekKind() == '"' {
		token, _ := d.ReadToken() // an error comes again with the value
		key := token.String()
		if key == "openapi" || key == "swagger" {
			var number jsontext.Value
			number, err = d.ReadValue()
			versioned = version.Match(number)
		} else {
			described = described || key == "info" || key == "paths"
			err = d.SkipValue()
		}
		if versioned && described {
			return true
		}
	}
	return false
}
