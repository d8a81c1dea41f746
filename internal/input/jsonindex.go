package input

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonIndex says where each key and value of a valid JSON text is, in eight bytes apiece.
type jsonIndex struct {
	text   string
	tokens []token
	// resolved stands in for the objects that have a key twice.
	resolved map[uint32]Node
}

// token is a key or a scalar, as a range of the text. For an array or an object, whose content follows it,
// end is instead the position of the first token after that content.
type token struct{ start, end uint32 }

func (x *jsonIndex) length() uint32 { return uint32(len(x.tokens)) }

func (x *jsonIndex) item(parent Kind, at uint32) (Node, uint32) {
	var node Node
	if parent == Object {
		node.Key = x.unquote(at)
		at++
	}
	t := x.tokens[at]
	node.Offset = t.start
	switch x.text[t.start] {
	case '[':
		node.Kind, node.store, node.first, node.count = Array, x, at+1, x.countInside(at)
	case '{':
		node.Kind, node.store, node.first, node.count = Object, x, at+1, x.countInside(at)/2
		if kept, ok := x.resolved[at]; ok {
			node.store, node.first, node.count = kept.store, kept.first, kept.count
		}
	case '"':
		node.Kind, node.Text = String, x.unquote(at)
	case 'n':
		node.Kind = Null
	case 't', 'f':
		node.Kind, node.Text = Bool, x.text[t.start:t.end]
	default:
		node.Kind, node.Text = Number, x.text[t.start:t.end]
	}
	return node, x.after(at)
}

// after returns the position that follows a token and its content.
func (x *jsonIndex) after(at uint32) uint32 {
	if t := x.tokens[at]; x.text[t.start] == '[' || x.text[t.start] == '{' {
		return t.end
	}
	return at + 1
}

func (x *jsonIndex) countInside(container uint32) (count uint32) {
	for at := container + 1; at < x.tokens[container].end; at = x.after(at) {
		count++
	}
	return count
}

func (x *jsonIndex) unquote(at uint32) string {
	quoted := x.text[x.tokens[at].start:x.tokens[at].end]
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
	return string(unquoted)
}
