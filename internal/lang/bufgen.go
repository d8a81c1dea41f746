package lang

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"whichwire/internal/runner"
	"whichwire/internal/schema"
)

const bufGenStart = `# Run "buf generate" in this folder, and the official generators write the code to keep.
version: v2
inputs:
  - proto_file: schema.proto
`

// bufPlugin is one entry of a buf.gen.yaml. It runs on the user's machine, so their schema goes nowhere.
type bufPlugin struct {
	Local          string   `yaml:"local,omitempty"`
	Builtin        string   `yaml:"protoc_builtin,omitempty"`
	Out            string   `yaml:"out"`
	Options        []string `yaml:"opt,omitempty"`
	IncludeImports bool     `yaml:"include_imports,omitempty"`
}

// BufGen returns a buf.gen.yaml with the official Protobuf generator of each language. It adds to the
// existing text, which may be empty, the generators that it lacks.
func BufGen(existing string, languages []runner.Language, source *schema.Source) (string, error) {
	text := existing
	if text == "" {
		text = bufGenStart + "plugins: []\n"
	}
	var document yaml.Node
	var present struct {
		Version string
		Plugins yaml.Node
	}
	if err := errors.Join(yaml.Unmarshal([]byte(text), &document), document.Decode(&present)); err != nil {
		return "", err
	}
	if present.Version != "v2" || present.Plugins.Kind != yaml.SequenceNode {
		return "", errors.New("it isn't of version v2, with a list of plugins")
	}
	// Decode made a copy, and the edit must reach the document.
	top := document.Content[0].Content
	plugins := top[slices.IndexFunc(top, func(n *yaml.Node) bool { return n.Value == "plugins" })+1]
	count := len(plugins.Content)
	for _, language := range languages {
		if slices.ContainsFunc(plugins.Content, func(entry *yaml.Node) bool { return runs(entry, language.Protoc) }) {
			continue
		}
		entry := new(yaml.Node)
		if err := entry.Encode(pluginFor(language, source)); err != nil {
			return "", err
		}
		entry.HeadComment = language.Name + ": " + language.Protoc.Needs
		plugins.Content, plugins.Style = append(plugins.Content, entry), 0
	}
	if len(plugins.Content) == count {
		return text, nil
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(&document)
	return out.String(), err
}

// runs reports whether an entry names the generator, in any of the ways that buf takes.
func runs(entry *yaml.Node, protoc runner.Protoc) bool {
	return slices.ContainsFunc(entry.Content, func(n *yaml.Node) bool {
		name, _, _ := strings.Cut(path.Base(n.Value), ":")
		return runs(n, protoc) || strings.TrimPrefix(name, "protoc-gen-") == protoc.Name && !strings.HasPrefix(n.Value, "gen/")
	})
}

func pluginFor(language runner.Language, source *schema.Source) bufPlugin {
	protoc := language.Protoc
	plugin := bufPlugin{Out: "gen/" + language.Name, IncludeImports: len(source.Imports) > 0}
	if protoc.Builtin {
		plugin.Builtin = protoc.Name
	} else {
		plugin.Local = "protoc-gen-" + protoc.Name
	}
	if protoc.Options != nil {
		plugin.Options = protoc.Options(source)
	}
	return plugin
}
