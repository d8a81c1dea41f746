// Package target is the user's own server: where it is, what to send it, and what it answers in.
// Nothing goes to any other host, and no header or password leaves here in an error or a result.
package target

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
)

// Name stands in a row's server column.
const Name = results.TargetServer

const mostRedirects = 5

// Target is read-only once parsed.
type Target struct {
	// Header goes with every request. It holds the URL's user and password too, as Authorization.
	Header http.Header
	// RootCA and Roots hold the certificates of --ca-cert, the first as PEM. They are empty for the system's.
	RootCA string
	Roots  *x509.CertPool
	url    url.URL
}

// Parse reads the values of --target and --header. It returns nil where there is no target.
func Parse(rawURL string, headers []string) (*Target, error) {
	return ParseAs("--target", rawURL, headers)
}

// ParseAs is Parse for a URL that errors call by another name.
func ParseAs(place, rawURL string, headers []string) (*Target, error) {
	if rawURL == "" {
		return nil, nil
	}
	// The parser's errors quote the URL, password and all.
	parsed, err := url.Parse(rawURL)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, badinput.Errorf("%s: not an http or https URL; write it as http://localhost:8080/path", place)
	}
	if port := parsed.Port(); port != "" {
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return nil, badinput.Errorf("%s: the port is out of range; use one from 1 to 65535", place)
		}
	}
	t := &Target{Header: http.Header{}, url: *parsed}
	t.url.User, t.url.Fragment, t.url.RawFragment = nil, "", ""
	for i, header := range headers {
		name, value, found := strings.Cut(header, ":")
		value = strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, badinput.Errorf("--header number %d: not a header; write it as 'Name: value', on one line", i+1)
		}
		t.Header.Add(name, value)
	}
	if user := parsed.User; user != nil && t.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		t.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	return t, nil
}

// String is safe to show: it has no user, password or query.
func (t *Target) String() string { return t.Origin() + t.url.EscapedPath() }

// Origin is the scheme, host and port as the user wrote them.
func (t *Target) Origin() string { return t.url.Scheme + "://" + t.url.Host }

// Root returns the same server, and query, without the URL's path.
func (t *Target) Root() *Target {
	root := *t
	root.url = url.URL{Scheme: t.url.Scheme, Host: t.url.Host, RawQuery: t.url.RawQuery}
	return &root
}

// TLS reports whether the target is https.
func (t *Target) TLS() bool { return t.url.Scheme == "https" }

// Address is the host:port to connect to.
func (t *Target) Address() string { return address(&t.url) }

func address(u *url.URL) string {
	port := u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}

// URL returns the address of a route, which is a path with an optional query. It goes under the target's own
// path, unless it is there already, and the target's query overrides its own. An empty route gives the target as it is.
func (t *Target) URL(route string) string {
	if route == "" {
		return t.url.String()
	}
	path, query, _ := strings.Cut(route, "?")
	switch base := strings.TrimSuffix(t.url.EscapedPath(), "/"); {
	case strings.HasPrefix(path, base+"/"):
	case strings.HasSuffix(base, path):
		path = base
	default:
		path = base + path
	}
	own := t.url.Query()
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		return own.Has(name)
	})
	if query = strings.Trim(t.url.RawQuery+"&"+strings.Join(pairs, "&"), "&"); query != "" {
		path += "?" + query
	}
	return t.Origin() + path
}

// NewRequest makes a request that has its own copy of header, and honours a Host in it.
func NewRequest(ctx context.Context, method, url string, header http.Header, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, Cause(err)
	}
	for name, values := range header {
		request.Header[name] = append([]string(nil), values...)
	}
	if host := header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

// Transport returns a new HTTP/1.1 transport that uses no proxy and leaves compressed bodies alone.
func Transport() *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	return &http.Transport{DisableCompression: true, Protocols: protocols}
}

// Client follows a few redirects within the target's scheme, host and port. It returns any other
// redirect as the reply.
func (t *Target) Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) > mostRedirects || next.URL.Scheme != t.url.Scheme || address(next.URL) != t.Address() {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// Cause strips the URL, whose query may hold a key, from a client's error.
func Cause(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}
