// Package problem is the one way in which the service refuses a request, on any transport.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Problem is an RFC 9457 problem. With no type, its title is the status's own phrase.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Offered lists the media types or content codings that would have been taken.
	Offered []string    `json:"offered,omitempty"`
	Errors  []Violation `json:"errors,omitempty"`
	// Cause is for the log. A client never sees it.
	Cause error `json:"-"`
}

// Violation is one field that broke one rule.
type Violation struct {
	Field  string `json:"field"`
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
}

// A decoder's message may quote the whole body.
const maxDetail = 400

// New formats a problem's detail.
func New(status int, format string, args ...any) *Problem {
	detail := fmt.Sprintf(format, args...)
	if len(detail) > maxDetail {
		detail = detail[:maxDetail] + "…"
	}
	return &Problem{Title: http.StatusText(status), Status: status, Detail: strings.ToValidUTF8(detail, "?")}
}

// Offering is a problem that names what the client could have asked for.
func Offering(status int, what string, offered []string) *Problem {
	p := New(status, "%s; use one of %s", what, strings.Join(offered, ", "))
	p.Offered = offered
	return p
}

// Invalid is the problem of a well-formed record that can't be accepted.
func Invalid(violations ...Violation) *Problem {
	parts := make([]string, len(violations))
	for i, v := range violations {
		parts[i] = fmt.Sprintf("%s %s (rule %s)", v.Field, v.Detail, v.Rule)
	}
	p := New(http.StatusUnprocessableEntity, "%s", strings.Join(parts, "; "))
	p.Errors = violations
	return p
}

func (p *Problem) Error() string { return p.Detail }

// From returns the problem that err is, or else a 500 that hides it.
func From(err error) *Problem {
	var p *Problem
	if !errors.As(err, &p) {
		p = New(http.StatusInternalServerError, "the service failed; its log has the cause")
		p.Cause = err
	}
	return p
}
