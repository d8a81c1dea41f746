// Package openapi reads the endpoints of an OpenAPI 3.0 or 3.1 document. It works on the document's own
// tree, so that examples keep their key order and every digit, and a broken $ref costs one endpoint.
// A loader of typed models, such as kin-openapi's, rounds and reorders examples, and refuses the whole document.
package openapi

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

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
	var operations []operation
	for route, item := range paths.members() {
		if !strings.HasPrefix(route, "/") {
			continue
		}
		if item, err = item.resolve(); err != nil {
			d.Fail(route, err.Error())
		}
		for method, described := range item.members() {
			if slices.Contains(methods, method) {
				e := &api.Endpoint{Method: strings.ToUpper(method), Route: route, Weight: 1}
				e.Name = e.Method + " " + route
				e.Hosts, e.Bases = servers(described, item, root)
				operations = append(operations, operation{e, replyOf(described), bodyOf(described.get("requestBody"))})
			}
		}
	}
	if err := d.addOperations(operations, seed); err != nil {
		return nil, badinput.Errorf("%s: %v", name, err)
	}
	hooks := root.get("webhooks")
	d.LeaveOut("webhooks", hooks.Len())
	d.Files = slices.Collect(maps.Keys(files.byPath))
	return d, nil
}

type operation struct {
	*api.Endpoint
	reply, request body
}

func (d *Document) addOperations(all []operation, seed uint64) error {
	described := slices.DeleteFunc(slices.Clone(all), func(o operation) bool { return o.reply.isAbsent() && o.request.isAbsent() })
	d.LeaveOut("operations with no JSON body", len(all)-len(described))
	if len(described) > api.MaxEndpoints {
		return fmt.Errorf("it has %d endpoints, and the limit is %d; remove some paths from a copy of it", len(described), api.MaxEndpoints)
	}
	synthetic := 0
	for _, o := range described {
		for _, b := range []body{o.reply, o.request} {
			if b.isJSON && len(b.examples) == 0 {
				synthetic++
			}
		}
	}
	fill := func(e *api.Endpoint, b body, types *declarer) api.Bodies {
		bodies := api.Bodies{Declared: types.declare(b.schema)}
		for _, example := range b.examples {
			conformed := conform(example, b.schema)
			bodies.Samples = append(bodies.Samples, conformed.AppendJSON(nil))
			bodies.AsWritten = append(bodies.AsWritten, example.AppendJSON(nil))
		}
		if b.isJSON && len(b.examples) == 0 {
			in := inventor{Named: fake.NewNamed(seed), direction: types.direction, allowance: valuesPerDocument / synthetic}
			bodies.Samples, b.err = in.invent(b.schema)
			bodies.Synthetic = true
		}
		if b.err != nil {
			d.Fail(api.PayloadName(e.Name, types.direction), b.err.Error())
		}
		return bodies
	}
	replies, requests := newDeclarer(results.Reply), newDeclarer(results.Request)
	for _, o := range described {
		o.Reply, o.Request = fill(o.Endpoint, o.reply, replies), fill(o.Endpoint, o.request, requests)
		if len(o.Reply.Samples)+len(o.Request.Samples) > 0 {
			d.Endpoints = append(d.Endpoints, o.Endpoint)
		}
	}
	return nil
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
