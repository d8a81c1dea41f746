package workload

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
)

// dataFiles sorts files by shape. Those of one shape are samples of one endpoint.
type dataFiles struct {
	shapes api.Shapes
	groups [][]dataFile
}

type dataFile struct {
	// label is the part of path that may name an endpoint.
	path, label string
	content     []byte
}

func (d *dataFiles) add(path, label string, tree *input.Node) {
	at := d.shapes.Sort("", tree)
	if at == len(d.groups) {
		d.groups = append(d.groups, nil)
	}
	d.groups[at] = append(d.groups[at], dataFile{filepath.Clean(path), label, tree.AppendJSON(nil)})
}

// group counts each file as a call. It skips those that are parts of a capture or an OpenAPI document.
func (d *dataFiles) group(direction string, skipped []string) *api.API {
	a := &api.API{}
	uses := map[string]int{}
	for _, group := range d.groups {
		var labels []string
		var bodies api.Bodies
		for _, f := range group {
			if !slices.Contains(skipped, f.path) {
				labels, bodies.Samples = append(labels, f.label), append(bodies.Samples, f.content)
			}
		}
		if len(labels) == 0 {
			continue
		}
		name := sharedName(labels)
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s %d", name, uses[name])
		}
		e := &api.Endpoint{Name: name, Calls: len(labels), Weight: float64(len(labels))}
		if direction == results.Request {
			e.Request = bodies
		} else {
			e.Reply = bodies
		}
		a.Endpoints = append(a.Endpoints, e)
	}
	return a
}

// sharedName is what the files' names start with, as "orders/page" for orders/page-1.json and orders/page-2.json.
func sharedName(names []string) string {
	first := strings.TrimSuffix(names[0], ".gz")
	first = strings.TrimSuffix(first, path.Ext(first))
	if len(names) == 1 {
		return first
	}
	shared := []rune(first)
	for _, name := range names {
		for !strings.HasPrefix(name, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	if name := strings.TrimRightFunc(string(shared), func(r rune) bool { return !unicode.IsLetter(r) }); len(name) > 2 {
		return name
	}
	return first
}
