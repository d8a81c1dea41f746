package record

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"whichwire/internal/input/api"
	"whichwire/internal/input/secret"
	"whichwire/internal/network/target"
)

type object = map[string]any

// entry is the call as a HAR holds it, without its secrets.
func (r *Recorder) entry(c *call) object {
	r.learnCredentials(c)
	request, sent := r.describe(&c.request, c.version)
	response, received := r.describe(&c.reply, c.version)
	request["method"], request["url"], request["queryString"] = c.method, r.masker.URL(c.url), []object{}
	if sent["text"] != nil {
		request["postData"] = sent
	}
	response["status"], response["statusText"], response["redirectURL"] = c.status, http.StatusText(c.status), ""
	response["content"] = received

	total := 1000 * c.took.Seconds()
	wait, roundTrip := c.stopwatch.Milliseconds()
	timings := object{"send": 0, "wait": wait, "receive": max(total-wait-roundTrip, 0)}
	if roundTrip > 0 {
		timings["connect"] = roundTrip
	}
	return object{
		"startedDateTime": c.started.Format("2006-01-02T15:04:05.000Z07:00"), "time": total, "timings": timings,
		"request": request, "response": response, "cache": object{}, "_client": r.masker.Label(identity(c)),
	}
}

// describe returns the members that a request and a response share, and those of its content. Only JSON
// is kept: anything else, such as a form, may hold a password that can't be found.
func (r *Recorder) describe(m *message, version string) (members, content object) {
	headers := []object{}
	for _, name := range api.KeptHeaders {
		for _, value := range m.header.Values(name) {
			headers = append(headers, object{"name": name, "value": r.masker.Text(value)})
		}
	}
	body := m.passed()
	members = object{"httpVersion": version, "cookies": []object{}, "headers": headers, "headersSize": body.HeaderBytes, "bodySize": body.WireBytes}
	content = object{"mimeType": r.masker.Text(body.ContentType), "size": body.WireBytes}

	var text []byte
	var err error
	if body.Content, err = target.Decompress(body.ContentEncoding, body.Content); err == nil && body.IsJSON() {
		// What guards the JSON against being run as a script is sent too, so it stays.
		guard := body.Content[:len(body.Content)-len(body.Text())]
		if masked := r.masker.JSON(body.Text()); masked != nil {
			text = slices.Concat(guard, masked)
		}
	}
	if len(text) == 0 {
		if body.WireBytes > 0 && body.IsJSON() {
			r.warnOnce("body", fmt.Sprintf("a call is recorded without its JSON, which is invalid, cut off, over %d MiB or in an unknown coding", maxBody>>20))
		}
		return members, content
	}
	content["size"], content["compression"], content["text"] = len(text), len(body.Content)-body.WireBytes, string(text)
	if !utf8.Valid(text) {
		content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(text), "base64"
	}
	return members, content
}

// learnCredentials has a token masked even where a body or a URL repeats it under a harmless name.
func (r *Recorder) learnCredentials(c *call) {
	for _, credential := range slices.Concat(credentials(c.request.header), credentials(c.reply.header)) {
		r.masker.Learn(credential)
	}
}

// credentials returns the values of the headers and cookies that are named like secrets, in order.
func credentials(header http.Header) (values []string) {
	for _, cookie := range slices.Concat((&http.Request{Header: header}).Cookies(), (&http.Response{Header: header}).Cookies()) {
		if secret.Named(cookie.Name) {
			values = append(values, cookie.Value)
		}
	}
	for name := range header {
		if words := strings.Fields(header.Get(name)); len(words) > 0 && secret.Named(name) && !strings.HasSuffix(name, "Cookie") {
			values = append(values, words[len(words)-1]) // after any scheme, such as Bearer
		}
	}
	slices.Sort(values)
	return values
}

// identity is the same for one user's calls from one program. Other cookies count only where there is no
// credential, since some change with every call.
func identity(c *call) string {
	header := c.request.header
	host, _, _ := net.SplitHostPort(c.from)
	user := cmp.Or(strings.Join(credentials(header), " "), header.Get("Cookie"))
	return strings.Join([]string{user, host, header.Get("X-Forwarded-For"), header.Get("User-Agent")}, "\n")
}
