package workload

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/har"
	"whichwire/internal/input/openapi"
	"whichwire/internal/sys/badinput"
)

// AsData is the value of Options.As that measures a capture or an OpenAPI document as a payload.
const AsData = "data"

// skippedFolders hold other people's files, and whichwire's own results.
var skippedFolders = []string{"node_modules", "whichwire-out"}

var lineAndColumn = regexp.MustCompile(`^(:\d+)+`)

// gathered is what an API's files have held so far.
type gathered struct {
	api.API
	calls     []api.Call
	documents []*openapi.Document
	files     dataFiles
	// attached are the files that are parts of a capture or a document, and so no data of their own.
	attached []string
	bytes    int
}

// describesAPI knows a capture or an OpenAPI document by its content.
func describesAPI(name string, content []byte) bool {
	text, _ := input.Text(name, content) // a fault in the text is for its reader to report
	return har.Is(text) || openapi.Is(text)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// readAPI returns nil where the input is no API, but a .proto or one data file.
func (l *loader) readAPI() (*api.API, error) {
	sources := l.sources
	if l.Data != "" {
		sources = []string{l.Data}
	}
	if len(l.Endpoints)+len(l.options.Calls) == 0 && len(sources) <= 1 && !isFolder(l.Data) && !l.opensAsCapture(l.Data) {
		if isAPI, err := l.readOnlyFile(); !isAPI {
			return nil, err
		}
	}
	g := &gathered{calls: slices.Clone(l.options.Calls)}
	for i := range g.calls {
		g.calls[i].NoHistory = true // a few GETs in a row show nothing of how often a reply changes
	}
	for _, source := range sources {
		if err := l.gather(g, source); err != nil {
			return nil, err
		}
	}
	routes := slices.Concat(l.options.Routes, l.listedRoutes())
	for _, document := range g.documents {
		document.Rebase(g.calls)
		for _, e := range document.Endpoints {
			routes = append(routes, e.Route)
		}
	}
	calls := l.onHosts(g.calls, &g.API)
	if l.options.KeepsCalls || len(l.options.Calls) > 0 {
		l.w.Calls = calls
	}
	g.Add(api.Group(calls, routes))
	for _, document := range g.documents {
		g.Add(&document.API)
		g.attached = append(g.attached, document.Files...)
	}
	g.Add(g.files.group(l.options.Direction, g.attached))
	return &g.API, l.addListed(&g.API)
}

func (l *loader) opensAsCapture(path string) bool {
	return l.options.As != AsData && l.example == "" && har.CanOpen(path)
}

// readOnlyFile reads the one data file, if there is one, and keeps it, since stdin can't be read twice.
func (l *loader) readOnlyFile() (isAPI bool, err error) {
	if l.Data == "" {
		return false, nil
	}
	if l.content, err = l.readBytes(l.Data); err != nil {
		return false, err
	}
	if !describesAPI(l.Data, l.content) {
		if l.path == "" && !isReadable(l.Data) && filepath.Ext(l.Data) != "" {
			return false, unknownKind(l.Data)
		}
		return false, nil
	}
	if l.options.As != AsData {
		return true, nil
	}
	l.content, err = openapi.AsJSON(l.Data, l.content)
	return false, err
}

// isReadable goes by the name alone.
func isReadable(name string) bool {
	return input.IsData(name) || slices.Contains([]string{".har", ".zip"}, input.Extension(name))
}

// gather reads a file, or all of a folder. A bad file in a folder costs only itself.
func (l *loader) gather(g *gathered, source string) error {
	if !isFolder(source) {
		known, err := l.gatherFile(g, source, filepath.Base(displayName(source)), filepath.Ext(source) == "")
		if err == nil && !known {
			return unknownKind(source)
		}
		return err
	}
	return fs.WalkDir(os.DirFS(source), ".", func(inside string, entry fs.DirEntry, err error) error {
		path := filepath.Join(source, filepath.FromSlash(inside))
		if err != nil {
			return input.Unreadable(path, err)
		}
		skipped := inside != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(skippedFolders, entry.Name()))
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := os.Stat(path); skipped || err != nil || !info.Mode().IsRegular() {
			return nil
		}
		known, err := l.gatherFile(g, path, inside, false)
		switch {
		case g.checkLimits(path) != nil:
			return err
		case err != nil:
			g.LeaveOut("files that can't be read", 1)
			line := lineAndColumn.FindString(strings.TrimPrefix(err.Error(), path)) // the rest may quote a value
			l.warn("file-left-out", "%s%s: this file can't be read, so it is left out; give it alone to see why", path, line)
		case !known:
			g.LeaveOut("files of other kinds", 1)
		}
		return nil
	})
}

// gatherFile reports whether the file is of a kind that it reads. label is its name in an endpoint's.
func (l *loader) gatherFile(g *gathered, path, label string, isData bool) (known bool, err error) {
	name := displayName(path)
	if l.opensAsCapture(path) {
		capture, err := har.Open(path)
		if err != nil {
			return true, err
		}
		return true, g.addCapture(name, capture)
	}
	content, err := l.readBytes(path)
	if err != nil {
		return false, err
	}
	text, _ := input.Text(name, content) // a fault in the text is for its reader to report
	switch detect := l.options.As != AsData; {
	case detect && har.Is(text):
		capture, err := har.Read(name, text, har.Beside(path))
		if err != nil {
			return true, err
		}
		return true, g.addCapture(name, capture)
	case detect && openapi.Is(text):
		document, err := openapi.Read(name, text, l.seed())
		if err != nil {
			return true, err
		}
		g.documents = append(g.documents, document)
	case isData || isReadable(path):
		tree, err := l.parseSample(name, content)
		if err != nil {
			return true, err
		}
		g.files.add(path, label, tree)
	default:
		return false, nil
	}
	g.bytes += len(content)
	return true, g.checkLimits(name)
}

func (g *gathered) addCapture(name string, capture *har.Capture) error {
	g.calls, g.Remedy = append(g.calls, capture.Calls...), har.Remedy
	g.attached = append(g.attached, capture.Attached...)
	g.bytes += capture.Bytes
	return g.checkLimits(name)
}

func (g *gathered) checkLimits(name string) error {
	limit := ""
	switch {
	case g.bytes > input.MaxBytes:
		limit = fmt.Sprintf("%d MiB", input.MaxBytes>>20)
	case len(g.calls) > api.MaxCalls:
		limit = fmt.Sprintf("%d entries", api.MaxCalls)
	case len(g.files.groups) > api.MaxEndpoints:
		limit = fmt.Sprintf("%d endpoints", api.MaxEndpoints)
	default:
		return nil
	}
	return badinput.Errorf("%s: with this file the inputs pass their limit of %s; give fewer", name, limit)
}

// parseSample reads a data file that is one of many.
func (l *loader) parseSample(name string, content []byte) (*input.Node, error) {
	doc, err := input.Parse(name, content, l.Reading)
	if err == nil && doc.Table != nil {
		err = doc.InferTypes()
	}
	if err != nil {
		return nil, err
	}
	l.w.Warnings = append(l.w.Warnings, doc.Warnings(l.isField)...)
	return &doc.Root, nil
}
