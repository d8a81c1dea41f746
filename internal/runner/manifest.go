package runner

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
)

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]*$`)

// LoadAdapter reads the manifest in dir.
func LoadAdapter(dir string) (Adapter, error) {
	var adapter Adapter
	manifest := filepath.Join(dir, AdapterManifest)
	text, err := os.ReadFile(manifest)
	if err != nil {
		return adapter, badinput.Errorf("%v; an adapter folder holds a %s, as docs/own-library.md describes", err, AdapterManifest)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&adapter); err != nil {
		return adapter, badinput.YAML(manifest, err, "docs/own-library.md")
	}
	if !plainName.MatchString(adapter.Name) || !plainName.MatchString(adapter.Language) {
		return adapter, badinput.Errorf("%s: name and language are required; start each with a letter, and use letters, digits, dots and hyphens", manifest)
	}
	if adapter.Dir, err = filepath.Abs(dir); err != nil {
		return adapter, err
	}
	for i, dependency := range adapter.Dependencies {
		if dependency.Path == "" && (dependency.Package == "" || dependency.Version == "") {
			return adapter, badinput.Errorf("%s: dependency %d is incomplete; give it a package and a version, or a path", manifest, i+1)
		}
		if dependency.Path != "" && !filepath.IsAbs(dependency.Path) {
			adapter.Dependencies[i].Path = filepath.Join(adapter.Dir, dependency.Path)
		}
	}
	return adapter, nil
}

// RunGenerate runs the adapter's Generate command in its folder, and returns the files that the command
// wrote to $WHICHWIRE_OUT. The command finds the schema through the variables of SchemaFiles.
// With no command there are no files.
func (a Adapter) RunGenerate(ctx context.Context, w *workload.Workload) (Files, error) {
	generated := Files{}
	if len(a.Generate) == 0 {
		return generated, nil
	}
	out, err := os.MkdirTemp("", "whichwire-generate-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(out) }()
	env, err := SchemaFiles(ctx, w)
	if err != nil {
		return nil, err
	}
	env = append(env, "WHICHWIRE_OUT="+out)
	if _, err := child.Output(ctx, a.Dir, env, a.Command(a.Generate, env)...); err != nil {
		return nil, fmt.Errorf("its generate command failed: %w", err)
	}
	return generated, generated.AddFS("", os.DirFS(out))
}

// Command fills the variables of env into a manifest's command, and finds a ./program in the folder.
// No shell reads the result.
func (a Adapter) Command(argv, env []string) []string {
	var pairs []string
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		pairs = append(pairs, "${"+name+"}", value)
	}
	filled := make([]string, len(argv))
	for i, argument := range argv {
		filled[i] = strings.NewReplacer(pairs...).Replace(argument)
	}
	if strings.HasPrefix(filled[0], "./") {
		filled[0] = filepath.Join(a.Dir, filled[0])
	}
	return filled
}

// Fingerprint hashes the adapter's folder and its local dependencies, for a build's cache key.
func (a Adapter) Fingerprint() (string, error) {
	files := Files{}
	dirs := []string{a.Dir}
	for _, dependency := range a.Dependencies {
		if dependency.Path != "" {
			dirs = append(dirs, dependency.Path)
		}
	}
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != dir && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.Type().IsRegular():
				files[path], err = os.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return files.Key(), nil
}

// SchemaFiles writes the schema into the cache for a user's command, and returns the environment
// variables that lead to it.
func SchemaFiles(ctx context.Context, w *workload.Workload) ([]string, error) {
	descriptors, err := w.Schema.EncodedDescriptors()
	if err != nil {
		return nil, err
	}
	files := Files{
		schema.FlatFile: []byte(w.Schema.FlatProto()),
		"model.binpb":   descriptors,
		"model.fbs":     []byte(w.Schema.FBS(w.Root)),
	}
	dir, err := Cached(ctx, "schemas/"+files.Key(), files, nil)
	messages := lists.Map(w.Messages(), func(m *schema.Message) string { return m.Ident.Pascal })
	return []string{
		"WHICHWIRE_SCHEMA_DIR=" + dir,
		"WHICHWIRE_PROTO=" + filepath.Join(dir, schema.FlatFile),
		"WHICHWIRE_DESCRIPTORS=" + filepath.Join(dir, "model.binpb"),
		"WHICHWIRE_FBS=" + filepath.Join(dir, "model.fbs"),
		"WHICHWIRE_MESSAGES=" + strings.Join(messages, ","),
	}, err
}
