package workload

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"whichwire/examples"
	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/fake"
	"whichwire/internal/sys/badinput"
)

// file is a workload file. Inputs given on the command line are turned into one too.
// docs/workload-file.md describes each key.
type file struct {
	// Version is 0 or 1 today. A later format will raise it.
	Version  int      `yaml:"version"`
	Name     string   `yaml:"name"`
	Proto    string   `yaml:"proto"`
	Imports  []string `yaml:"imports"`
	Message  string   `yaml:"message"`
	Data     string   `yaml:"data"`
	Unwrap   string   `yaml:"unwrap"`
	List     string   `yaml:"list"`
	Peek     string   `yaml:"peek"`
	Adapters []string `yaml:"adapters"`
	Objects  string   `yaml:"objects"`

	Reading   input.Options        `yaml:"reading"`
	Records   int                  `yaml:"records"`
	Fake      map[string]fake.Hint `yaml:"fake"`
	Fill      []fill               `yaml:"fill"`
	Payloads  []payloadSpec        `yaml:"payloads"`
	Endpoints []listedEndpoint     `yaml:"endpoints"`
	Service   Service              `yaml:",inline"`
	Scenarios []Scenario           `yaml:"scenarios"`

	// sources are the data files and folders of the command line. Where there is only one, it is Data too.
	sources []string
	// path is the workload file's own, and outline its YAML; both are empty for plain inputs.
	path    string
	outline yaml.Node
	// example is the embedded folder that a built-in workload's files are in.
	example string
}

const fileVersion = 1

// classify sorts the command line's inputs into a file.
func classify(inputs []string, calls []api.Call) (*file, error) {
	f := &file{}
	for _, name := range inputs {
		_, missing := os.Stat(name)
		switch {
		case isWorkload(name):
			if len(inputs) > 1 || len(calls) > 0 {
				return nil, badinput.Errorf("%s: a workload takes no other input; name its files inside it", name)
			}
			return readFile(name)
		case strings.EqualFold(filepath.Ext(name), ".proto"):
			if f.Proto != "" {
				return nil, badinput.Errorf("%s: %s is already given, and a workload has one .proto; use -I for imports", name, f.Proto)
			}
			f.Proto = name
		case missing != nil && !isReadable(name):
			return nil, unknownKind(name)
		case !slices.Contains(f.sources, name):
			f.sources = append(f.sources, name)
		}
	}
	switch {
	case len(calls) > 0:
		address, err := url.Parse(calls[0].URL)
		if err != nil {
			return nil, err
		}
		f.Name = address.Hostname()
		return f, nil
	case len(f.sources) > 1:
		f.Name = fmt.Sprintf("%s and %d more", stem(f.sources[0]), len(f.sources)-1)
		return f, nil
	case len(f.sources) == 1:
		f.Data = f.sources[0]
	case f.Proto == "":
		return nil, badinput.Errorf("no input; give a data file, a capture, a URL, a .proto, a workload file, or an example (%s)", strings.Join(examples.Names(), ", "))
	}
	f.Name = stem(cmp.Or(f.Data, f.Proto))
	if f.Data == "-" {
		f.Name = stem(cmp.Or(f.Proto, "stdin"))
	}
	return f, nil
}

// isWorkload is true for an example, and for YAML that doesn't describe an API.
func isWorkload(name string) bool {
	if extension := strings.ToLower(filepath.Ext(name)); extension != ".yaml" && extension != ".yml" {
		return slices.Contains(examples.Names(), name)
	}
	content, err := new(file).read(name)
	return err != nil || !describesAPI(name, content)
}

func unknownKind(name string) error {
	return badinput.Errorf("%s: not a known kind of input; give a .json, .ndjson, .jsonl, .csv, .tsv, .har, .zip, .proto or .yaml file, a folder, an http or https URL, - for stdin, or an example (%s)",
		name, strings.Join(examples.Names(), ", "))
}

// stem is the name of a file without its endings, or of a folder, even as ".".
func stem(name string) string {
	if absolute, err := filepath.Abs(name); err == nil && isFolder(name) {
		return filepath.Base(absolute)
	}
	name = strings.TrimSuffix(filepath.Base(name), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func readFile(name string) (*file, error) {
	f := &file{path: name, Name: stem(name)}
	if slices.Contains(examples.Names(), name) {
		f.example, name = name, "workload.yaml"
	}
	text, err := f.read(name)
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(text, &f.outline); err != nil {
		return nil, badinput.YAML(f.path, err, manual)
	}
	var versioned struct{ Version int }
	if f.outline.Decode(&versioned) == nil && versioned.Version > fileVersion {
		return nil, f.errorAt(fmt.Errorf("%d is newer than this whichwire reads; upgrade it", versioned.Version), "version")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(f); err != nil {
		return nil, badinput.YAML(f.path, err, manual)
	}
	if f.Proto == "" && f.Data == "" && len(f.Endpoints) == 0 {
		return nil, badinput.Errorf("%s:1: there is nothing to measure; add proto: or data:", f.path)
	}
	if f.Records < 0 {
		return nil, f.errorAt(fmt.Errorf("%d isn't a number of records; write 1 or more, or leave it out", f.Records), "records")
	}
	if f.example == "" {
		f.anchorPaths()
	}
	return f, nil
}

const manual = "docs/workload-file.md"

// anchorPaths makes the file's paths start from its own folder.
func (f *file) anchorPaths() {
	paths := []*string{&f.Proto, &f.Data}
	for _, list := range [][]string{f.Imports, f.Adapters} {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	for i := range f.Fill {
		paths = append(paths, &f.Fill[i].Data)
	}
	for i := range f.Endpoints {
		paths = append(paths, &f.Endpoints[i].Data, &f.Endpoints[i].Request)
	}
	for _, p := range paths {
		if *p != "" && *p != "-" && !filepath.IsAbs(*p) {
			*p = filepath.Join(filepath.Dir(f.path), *p)
		}
	}
}

func (f *file) read(name string) ([]byte, error) {
	if f.example != "" {
		return fs.ReadFile(examples.Files, path.Join(f.example, name))
	}
	opened, err := os.Open(name)
	if err != nil {
		return nil, input.Unreadable(name, err)
	}
	defer opened.Close()
	return input.ReadAll(name, opened)
}

// errorAt words a mistake under the given keys of the workload file. With no file, or where the file
// lacks the key, the first key is the name of a flag.
func (f *file) errorAt(err error, keys ...string) error {
	line := 0
	if len(f.outline.Content) > 0 {
		node := f.outline.Content[0]
		for _, key := range keys {
			for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
				if node.Content[i].Value == key {
					line, node = node.Content[i].Line, node.Content[i+1]
					break
				}
			}
		}
	}
	if line == 0 {
		return badinput.Errorf("--%s: %v", keys[0], err)
	}
	return badinput.Errorf("%s:%d: %s: %v", f.path, line, strings.Join(keys, ": "), err)
}

// locate places an error whose text starts with the keys that it is about, as "rules: name: …".
func (f *file) locate(err error) error {
	if err == nil {
		return nil
	}
	key, rest, found := strings.Cut(err.Error(), ": ")
	if placed := f.errorAt(errors.New(rest), strings.Split(key, ".")...); found && !strings.HasPrefix(placed.Error(), "--") {
		return placed
	}
	return badinput.Errorf("%s: %v", cmp.Or(f.path, f.Name), err)
}
