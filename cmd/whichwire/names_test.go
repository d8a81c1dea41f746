package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"whichwire/internal/testkit/testenv"
)

// source is what the product's Go files say to users, and which keys they read from YAML.
type source struct {
	// messages maps each string of several words to where it stands.
	messages map[string]string
	// keys maps a struct's name to its YAML keys, and those to the name of their type. An inlined struct has the key "".
	keys map[string]map[string]string
}

func readSource(t *testing.T) source {
	s, files := source{map[string]string{}, map[string]map[string]string{}}, token.NewFileSet()
	for _, folder := range []string{"cmd", "internal", filepath.Join("runners", "go")} {
		err := filepath.WalkDir(testenv.Path(folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.BasicLit, *ast.BinaryExpr:
					if text := spelled(node); strings.Contains(text, " ") {
						s.messages[text] = files.Position(node.Pos()).String()
						return false
					}
				case *ast.TypeSpec:
					s.addKeys(node)
				}
				return true
			})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// spelled joins the strings in an expression, since a sum of them is one message.
func spelled(expression ast.Node) (text string) {
	for node := range ast.Preorder(expression) {
		if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
			part, _ := strconv.Unquote(literal.Value)
			text += part
		}
	}
	return text
}

func (s source) addKeys(spec *ast.TypeSpec) {
	record, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return
	}
	for _, field := range record.Fields.List {
		if field.Tag == nil {
			continue
		}
		tag, tagged := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Lookup("yaml")
		if !tagged {
			continue
		}
		if s.keys[spec.Name.Name] == nil {
			s.keys[spec.Name.Name] = map[string]string{}
		}
		key, _, _ := strings.Cut(tag, ",")
		for node := range ast.Preorder(field.Type) {
			if name, isName := node.(*ast.Ident); isName {
				s.keys[spec.Name.Name][key] = name.Name
			}
		}
	}
}

// hasKey reports whether a path, such as paging.default_limit, leads down from some struct.
func (s source) hasKey(path string) bool {
	for holder := range s.keys {
		for key := range strings.SplitSeq(path, ".") {
			holder = s.keys[holder][key]
		}
		if holder != "" {
			return true
		}
	}
	return false
}

var (
	flagInText = regexp.MustCompile(`(?:^|[\s(` + "`" + `])--([a-z][\w-]*)`)
	// otherProgram matches the command line of a program whose flags aren't ours.
	otherProgram = regexp.MustCompile(`\b(?:buf|caddy|traefik|curl|dotnet|flatc|k6|locust|mitmdump|mvn|npm|npx|protoc|swift build|uvicorn) (?:[^\s;` + "`" + `]+ )*?--[a-z].*|--data-binary`)
)

func TestEveryFlagThatAMessageNamesExists(t *testing.T) {
	root, named := rootCommand(), 0
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	for message, place := range readSource(t).messages {
		for _, match := range flagInText.FindAllStringSubmatch(otherProgram.ReplaceAllString(message, ""), -1) {
			named++
			if !slices.ContainsFunc(append(root.Commands(), root), func(cmd *cobra.Command) bool { return cmd.Flags().Lookup(match[1]) != nil }) {
				t.Errorf("%s: no command has --%s", place, match[1])
			}
		}
	}
	if named < 100 {
		t.Errorf("only %d flags were found in messages", named)
	}
}

var (
	aboutWorkloads = regexp.MustCompile(`\bworkload\b|[/\\]workload[/\\]`)
	// A key shows by its dots or underscores, or by the "under" before it.
	keyInText = regexp.MustCompile(`(?:^|\s)([a-z]+(?:[._][a-z0-9]+)+)\b|\bunder ([a-z]+) in (?:a|the) workload`)
	fileName  = regexp.MustCompile(`\.(?:fbs|har|json|md|proto|yaml)$`)
)

func TestEveryWorkloadKeyThatAMessageNamesExists(t *testing.T) {
	s, named := readSource(t), 0
	if s.hasKey("service.media_types") || !s.hasKey("media_types") || !s.hasKey("paging.default_limit") {
		t.Fatalf("the keys were misread: %v", s.keys)
	}
	for message, place := range s.messages {
		if !aboutWorkloads.MatchString(strings.TrimPrefix(place, testenv.Path()) + " " + message) {
			continue
		}
		for _, match := range keyInText.FindAllStringSubmatch(message, -1) {
			named++
			if key := match[1] + match[2]; !s.hasKey(key) && !fileName.MatchString(key) {
				t.Errorf("%s: a workload file has no key %s", place, key)
			}
		}
	}
	if named < 5 {
		t.Errorf("only %d keys were found in messages", named)
	}
}
