// Package openapi reads the endpoints of an OpenAPI 3.0 or 3.1 document. It works on the document's own
// tree, so that examples keep their key order and every digit, and a broken $ref costs one endpoint.
package openapi

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/fake"
	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
)

var methods = []string{"get", "put", "post", "patch", "delete", "query"}

// Document is what an OpenAPI document describes.
type Document struct {
	api.API
	// Files are the paths of the document, and of those that it refers to.
	Files []string
}

// Read returns an endpoint for each operation with a JSON reply or request body. The seed is for
// those that have no example.
func Read(name, text string, seed uint64) (*Document, error) {
	files := newFiles()
	root, err := files.add(name, text)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(root.get("openapi").Text, "3") {
		return nil, badinput.Errorf("%s: this is Swagger 2, and only OpenAPI 3 is read; convert it first, as with npx swagger2openapi", name)
	}
	d := &Document{}
	d.Remedy = "describe a reply or a request body under content: application/json, or give a capture"
	paths, err := root.get("paths").resolve()
	if err != nil {
		return nil, badinput.Errorf("%s: paths: %v", name, err)
	}
	for route, item := range paths.members() {
		if !strings.HasPrefix(route, "/") {
			continue
		}
		if item, err = item.resolve(); err != nil {
			d.Fail(route, err.Error())
		}
		for method, operation := range item.members() {
			if slices.Contains(methods, method) {
				e := &api.Endpoint{Method: strings.ToUpper(method), Route: route, Weight: 1}
				e.Name = e.Method + " " + route
				e.Hosts, e.Bases = servers(operation, item, root)
				d.addOperation(e, operation, seed)
			}
		}
		if len(d.Endpoints) > api.MaxEndpoints {
			return nil, badinput.Errorf("%s: the limit is %d endpoints; remove some paths from a copy of it", name, api.MaxEndpoints)
		}
	}
	hooks := root.get("webhooks")
	d.LeaveOut("webhooks", hooks.Len())
	d.Files = slices.Collect(maps.Keys(files.byPath))
	return d, nil
}

func (d *Document) addOperation(e *api.Endpoint, operation value, seed uint64) {
	var replyErr, requestErr error
	if e.Reply, replyErr = reply(operation, seed); replyErr != nil {
		d.Fail(e.Name, replyErr.Error())
	}
	if e.Request, requestErr = bodies(operation.get("requestBody"), results.Request, seed); requestErr != nil {
		d.Fail(api.PayloadName(e.Name, results.Request), requestErr.Error())
	}
	if len(e.Reply.Samples)+len(e.Request.Samples) > 0 {
		d.Endpoints = append(d.Endpoints, e)
	} else if replyErr == nil && requestErr == nil {
		d.LeaveOut("operations with no JSON body", 1)
	}
}

// servers returns the hosts and base paths of the innermost list of servers.
func servers(scopes ...value) (hosts, bases []string) {
	for _, scope := range scopes {
		for _, server := range scope.get("servers").members() {
			address := server.get("url").Text
			for name, variable := range server.get("variables").members() {
				address = strings.ReplaceAll(address, "{"+name+"}", variable.get("default").Text)
			}
			parsed, err := url.Parse(address)
			if err != nil {
				continue
			}
			if bases = append(bases, parsed.Path); parsed.Host != "" {
				hosts = append(hosts, parsed.Host)
			}
		}
		if len(bases) > 0 {
			break
		}
	}
	return hosts, bases
}

// reply takes the first success that has JSON. The default reply is an error, unless it stands alone.
func reply(operation value, seed uint64) (found api.Bodies, err error) {
	operation, err = operation.resolve()
	if err != nil {
		return found, err
	}
	responses := operation.get("responses")
	var successes []value
	for status, response := range responses.members() {
		if strings.HasPrefix(status, "2") || status == "default" && responses.Len() == 1 {
			successes = append(successes, response)
		}
	}
	var firstErr error
	for _, response := range successes {
		if found, err = bodies(response, results.Reply, seed); len(found.Samples) > 0 {
			return found, nil
		} else if firstErr == nil {
			firstErr = err
		}
	}
	return found, firstErr
}

// bodies reads a Response or a Request Body object. It returns no samples where that has no JSON.
func bodies(owner value, direction string, seed uint64) (api.Bodies, error) {
	owner, err := owner.resolve()
	if err != nil {
		return api.Bodies{}, err
	}
	media := jsonMedia(owner.get("content"))
	if !media.exists() {
		return api.Bodies{}, nil
	}
	if samples := examples(media); len(samples) > 0 {
		return api.Bodies{Samples: samples}, nil
	}
	samples, err := invent(media.get("schema"), direction, fake.NewNamed(seed))
	if err == nil && len(samples) == 0 {
		err = errors.New("it has no example, and no schema that says what it holds")
	}
	return api.Bodies{Samples: samples, Synthetic: true}, err
}

// jsonMedia falls back on */*, which Spring writes for JSON, where that describes an object or an array.
func jsonMedia(content value) value {
	if plain := content.get("application/json"); plain.exists() {
		return plain
	}
	for mediaType, media := range content.members() {
		if (api.Body{ContentType: mediaType}).IsJSON() {
			return media
		}
	}
	anything := content.get("*/*")
	if s, err := flatten(anything.get("schema")); err == nil && (s.kind() == "object" || s.kind() == "array") {
		return anything
	}
	return value{}
}

// examples are the media type's own, or else its schema's. One that can't be reached is passed over.
func examples(media value) (samples [][]byte) {
	s, _ := flatten(media.get("schema")) // a broken schema matters only where there is no example
	own := []value{media.get("example")}
	for _, example := range media.get("examples").members() {
		example, _ = example.resolve()
		external, _ := example.follow(example.get("externalValue").Text)
		own = append(own, example.get("value"), external)
	}
	for _, candidates := range [][]value{own, s.examples()} {
		for _, example := range candidates {
			if example.get("$ref").exists() { // not allowed here, but often written
				example, _ = example.resolve()
			}
			if sample := asSample(example, s.kind()); sample != nil {
				samples = append(samples, sample)
			}
		}
		if len(samples) > 0 {
			break
		}
	}
	return samples
}

// asSample reads JSON that is written inside a string. Other text is a remark, unless a string is due.
func asSample(example value, kind string) []byte {
	switch {
	case !example.exists() || example.Kind == input.Null:
		return nil
	case example.Kind != input.String || kind == "string":
		return example.AppendJSON(nil)
	}
	doc, err := input.ParseJSON("example", []byte(example.Text))
	if err != nil {
		return nil
	}
	return doc.Root.AppendJSON(nil)
}
