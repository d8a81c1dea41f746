package evolve

import (
	"regexp"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Additions are what one .proto gains. They are written in proto3, with fields indented by two spaces.
type Additions struct {
	// Fields holds the lines that end each message.
	Fields map[protoreflect.FullName][]string
	// Messages ends the file.
	Messages string
}

// Proto returns a file's text with the additions, in the file's own syntax.
func Proto(file protoreflect.FileDescriptor, text string, additions Additions) (string, error) {
	e := edits{text: strings.TrimPrefix(text, "\ufeff")}
	tree, err := parser.Parse(file.Path(), strings.NewReader(e.text), reporter.NewHandler(nil))
	if err != nil {
		return "", err
	}
	var visit func(node ast.Node, scope protoreflect.FullName)
	visit = func(node ast.Node, scope protoreflect.FullName) {
		if name, body := asMessage(node); body != nil {
			scope = scope.Append(protoreflect.Name(name.Val))
			var lines []string
			for _, line := range additions.Fields[scope] {
				lines = append(lines, strings.TrimSpace(relabel(file.Syntax(), "  "+line)))
			}
			e.endBlock(tree.NodeInfo(body.CloseBrace).Start().Offset, lines)
		}
		if parent, ok := node.(ast.CompositeNode); ok {
			for _, child := range parent.Children() {
				visit(child, scope)
			}
		}
	}
	visit(tree, file.Package())
	e.endFile(relabel(file.Syntax(), additions.Messages))
	return e.apply(), nil
}

func asMessage(node ast.Node) (*ast.IdentNode, *ast.MessageBody) {
	switch node := node.(type) {
	case *ast.MessageNode:
		return node.Name, &node.MessageBody
	case *ast.GroupNode:
		return node.Name, &node.MessageBody
	default:
		return nil, nil
	}
}

var singularField = regexp.MustCompile(`(?m)^  (?:optional )?(\w+ \w+ = )`)

// relabel respells proto3's singular fields: proto2 needs a label on each, and editions allow none.
func relabel(syntax protoreflect.Syntax, text string) string {
	switch syntax {
	case protoreflect.Proto2:
		return singularField.ReplaceAllString(text, "  optional $1")
	case protoreflect.Editions:
		return singularField.ReplaceAllString(text, "  $1")
	default:
		return text
	}
}
