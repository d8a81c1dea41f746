package target

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	signInPath    = regexp.MustCompile(`(?i)(\b|_)((log|sign)[-_]?(in|on)|sso|saml2?|oauth2?|oidc|authorize|authenticate)(\b|_)|/(auth|sessions?/new)/?$`)
	passwordField = regexp.MustCompile(`(?i)<input[^>]+type\s*=\s*["']?password`)
)

// redirect is where a request was sent on to.
type redirect struct {
	from, to *url.URL
	followed bool
	// page is the body that came last.
	page []byte
}

// redirectOf returns nil for a reply that came straight from the URL that was asked for.
func redirectOf(reply *http.Response, body []byte) *redirect {
	first := reply.Request
	for first.Response != nil {
		first = first.Response.Request
	}
	if location, err := reply.Location(); err == nil && reply.StatusCode/100 == 3 {
		return &redirect{from: first.URL, to: location}
	}
	if first == reply.Request {
		return nil
	}
	return &redirect{from: first.URL, to: reply.Request.URL, followed: true, page: body}
}

// toSignIn knows a sign-in page by its address, by its form, or by the way back in its query.
func (r *redirect) toSignIn() bool {
	if strings.Trim(r.to.Path, "/") == strings.Trim(r.from.Path, "/") {
		return false
	}
	leadsBack := func(value string) bool { return len(r.from.Path) > 1 && strings.Contains(value, r.from.Path) }
	for _, values := range r.to.Query() {
		if slices.ContainsFunc(values, leadsBack) {
			return true
		}
	}
	return signInPath.MatchString(r.to.Path) && !signInPath.MatchString(r.from.Path) || passwordField.Match(r.page)
}

// describe names both ends, without their queries or the record's key.
func (r *redirect) describe(keys []string) string {
	to := shownPath(r.to, keys)
	if !r.followed {
		to = r.to.Scheme + "://" + r.to.Host + to
	}
	return fmt.Sprintf("GET %s redirects to %s", shownPath(r.from, keys), to)
}

// refusal is nil for a redirect that leads to something to measure.
func (r *redirect) refusal(keys []string) *refusal {
	switch {
	case r.toSignIn():
		return &refusal{reason: r.describe(keys) + ", a sign-in page", remedy: "pass its credentials with --header"}
	case !r.followed:
		return &refusal{reason: r.describe(keys) + ", which is not followed", remedy: "give the final address"}
	}
	return nil
}
