package input

import (
	"fmt"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is a node's type.
type Kind uint8

// The JSON types, and two that JSON lacks.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	// Bytes comes from CBOR and MessagePack.
	Bytes
	// Cell is CSV text whose type a schema decides.
	Cell
)

// Node is one value. Text holds a string, a number's digits, or "true" or "false".
type Node struct {
	// Key is the node's name in its object.
	Key  string
	Text string
	// Offset is where the node starts in its document's text.
	Offset uint32
	Kind   Kind

	// The items are made as they are asked for: all at once, they would take up to 32 times the file.
	store        store
	first, count uint32
}

// store holds the items of arrays and objects, in whatever form suits their source.
type store interface {
	// item returns the item at a position, and the position of the next.
	item(parent Kind, at uint32) (Node, uint32)
}

type nodeList []Node

func (l nodeList) item(_ Kind, at uint32) (Node, uint32) { return l[at], at + 1 }

// Container makes an Array or an Object of the given items.
func Container(kind Kind, items []Node) Node {
	return Node{Kind: kind, store: nodeList(items), count: uint32(len(items))}
}

// Len is the number of an array's elements, or of an object's members.
func (n *Node) Len() int { return int(n.count) }

// All goes through the elements or members.
func (n *Node) All() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		var item Node
		for i, at := 0, n.first; i < n.Len(); i++ {
			if item, at = n.store.item(n.Kind, at); !yield(i, item) {
				return
			}
		}
	}
}

// First returns a copy of the first elements or members: all of them, if there are no more than most.
func (n *Node) First(most int) []Node {
	items := make([]Node, 0, min(most, n.Len()))
	for i, item := range n.All() {
		if i == most {
			break
		}
		items = append(items, item)
	}
	return items
}

// Items returns a copy of the elements or members. Where there may be millions, use All.
func (n *Node) Items() []Node { return n.First(n.Len()) }

// Member returns an object's member of that key.
func (n *Node) Member(key string) (member Node, found bool) {
	for i, at := 0, n.first; n.Kind == Object && i < n.Len(); i++ {
		if member, at = n.store.item(Object, at); member.Key == key {
			return member, true
		}
	}
	return Node{}, false
}

// Find follows a key, or a dotted path of keys, from an object. It returns nil if there is none.
func (n *Node) Find(path string) *Node {
	if n.Kind != Object {
		return nil
	}
	for _, member := range n.All() {
		if member.Key == path {
			return &member
		}
		if rest, ok := strings.CutPrefix(path, member.Key+"."); ok {
			if found := member.Find(rest); found != nil {
				return found
			}
		}
	}
	return nil
}

// Describe names the node's value for an error message.
func (n *Node) Describe() string {
	switch n.Kind {
	case Null:
		return "null"
	case Array:
		return "an array"
	case Object:
		return "an object"
	case Bytes:
		return "a byte string"
	case Bool:
		return n.Text
	case Number:
		return fmt.Sprintf("the number %.40s", n.Text)
	default:
		return fmt.Sprintf("the string %.40q", n.Text)
	}
}

// AppendJSON writes the node as minified JSON.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, n.Text...)
	case Array, Object:
		brackets := "[]"
		if n.Kind == Object {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, item := range n.All() {
			if i > 0 {
				out = append(out, ',')
			}
			if n.Kind == Object {
				out = append(AppendString(out, item.Key), ':')
			}
			out = item.AppendJSON(out)
		}
		return append(out, brackets[1])
	default:
		return AppendString(out, n.Text)
	}
}

// AppendString writes text as a JSON string, with only the escapes that JSON requires.
func AppendString(out []byte, text string) []byte {
	// The only error is invalid UTF-8, which every reader has refused by now.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}
