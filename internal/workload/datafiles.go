package workload

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/results"
)

// dataFiles sorts files by shape. Those of one shape are samples of one endpoint.
type dataFiles struct {
	shapes api.Shapes
	groups []fileGroup
}

type fileGroup struct {
	names   []string
	samples [][]byte
}

func (d *dataFiles) add(name string, tree *input.Node) {
	at := d.shapes.Sort("", tree)
	if at == len(d.groups) {
		d.groups = append(d.groups, fileGroup{})
	}
	group := &d.groups[at]
	group.names = append(group.names, name)
	group.samples = append(group.samples, tree.AppendJSON(nil))
}

// group counts each file as a call.
func (d *dataFiles) group(direction string) *api.API {
	a := &api.API{}
	uses := map[string]int{}
	for _, group := range d.groups {
		name := sharedName(group.names)
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s %d", name, uses[name])
		}
		e := &api.Endpoint{Name: name, Calls: len(group.samples), Weight: float64(len(group.samples))}
		if direction == results.Request {
			e.Request.Samples = group.samples
		} else {
			e.Reply.Samples = group.samples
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
