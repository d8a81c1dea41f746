package input

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON reads exactly one JSON value from UTF-8.
func ParseJSON(name string, content []byte) (*Document, error) {
	doc := &Document{Name: name, text: string(content)}
	values, err := doc.jsonValues()
	if err != nil {
		return nil, err
	}
	if len(values) != 1 {
		return nil, doc.Errorf(0, "there are %d JSON values; give exactly one", len(values))
	}
	doc.Root = values[0]
	return doc, nil
}

// readJSON reads one value, or a stream of them as an array.
func (d *Document) readJSON(stream bool) error {
	values, err := d.jsonValues()
	switch {
	case err != nil:
		return err
	case len(values) == 1 && (!stream || isRecordArray(values[0])):
		d.Root = values[0]
	default:
		d.Root = Node{Kind: Array, Items: values}
	}
	return nil
}

// isRecordArray knows an ordinary JSON array of records that was saved under an NDJSON name.
func isRecordArray(n Node) bool {
	return n.Kind == Array && len(n.Items) > 0 && n.Items[0].Kind == Object
}

type jsonReader struct {
	*Document
	decoder *jsontext.Decoder
	// pending holds the children of every open container, so that each is allocated once, at its size.
	pending    []Node
	duplicates map[string]bool
}

func (d *Document) jsonValues() ([]Node, error) {
	r := jsonReader{Document: d, duplicates: map[string]bool{}}
	r.decoder = jsontext.NewDecoder(strings.NewReader(d.text), jsontext.AllowDuplicateNames(true))
	var values []Node
	for {
		node, err := r.value()
		if err == io.EOF { // A wrapped EOF is a cut-off value.
			return values, nil
		} else if err != nil {
			return nil, r.explain(err)
		}
		values = append(values, node)
	}
}

var errTooDeep = errors.New("too deep")

func (r *jsonReader) value() (Node, error) {
	switch r.decoder.PeekKind() {
	case '[':
		return r.container(Array, ']')
	case '{':
		return r.container(Object, '}')
	}
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return Node{}, err
	}
	end := int(r.decoder.InputOffset())
	node := Node{Offset: uint32(end - len(raw)), Text: r.text[end-len(raw) : end], Kind: Number}
	switch raw[0] {
	case 'n':
		node.Kind, node.Text = Null, ""
	case 't', 'f':
		node.Kind = Bool
	case '"':
		node.Kind, node.Text = String, node.Text[1:len(raw)-1]
		if strings.Contains(node.Text, `\`) {
			var unquoted []byte
			unquoted, err = jsontext.AppendUnquote(nil, raw)
			node.Text = string(unquoted)
		}
	}
	return node, err
}

func (r *jsonReader) container(kind Kind, closer jsontext.Kind) (Node, error) {
	if _, err := r.decoder.ReadToken(); err != nil {
		return Node{}, err
	}
	if r.decoder.StackDepth() > MaxDepth {
		return Node{}, errTooDeep
	}
	node, first := Node{Kind: kind, Offset: uint32(r.decoder.InputOffset() - 1)}, len(r.pending)
	for r.decoder.PeekKind() != closer {
		var key Node
		var err error
		if kind == Object {
			if key, err = r.value(); err != nil {
				return node, err
			}
		}
		item, err := r.value()
		if err != nil {
			return node, err
		}
		item.Key = key.Text
		r.pending = append(r.pending, item)
	}
	node.Items, r.pending = slices.Clone(r.pending[first:]), r.pending[:first]
	if kind == Object && hasDuplicate(node.Items) {
		node.Items = r.keepLast(node.Items)
	}
	_, err := r.decoder.ReadToken()
	return node, err
}

func hasDuplicate(members []Node) bool {
	if len(members) > 32 {
		seen := make(map[string]struct{}, len(members))
		for i := range members {
			seen[members[i].Key] = struct{}{}
		}
		return len(seen) < len(members)
	}
	for i := range members {
		for j := range i {
			if members[i].Key == members[j].Key {
				return true
			}
		}
	}
	return false
}

// keepLast resolves duplicate keys as nearly every JSON library does.
func (r *jsonReader) keepLast(members []Node) []Node {
	const mostWarnings = 20
	index := map[string]int{}
	kept := members[:0]
	for _, member := range members {
		i, seen := index[member.Key]
		if !seen {
			index[member.Key] = len(kept)
			kept = append(kept, member)
			continue
		}
		kept[i] = member
		if !r.duplicates[member.Key] && len(r.duplicates) < mostWarnings {
			r.duplicates[member.Key] = true
			r.warn("duplicate-key", "the key %.80q appears twice in one object, at %s; only its last value is kept",
				member.Key, r.position(member.Offset))
		}
	}
	return kept
}

func (r *jsonReader) explain(err error) error {
	offset := r.decoder.InputOffset()
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) {
		offset, err = syntax.ByteOffset, syntax.Err
	}
	rest := r.text[min(int(offset), len(r.text)):]
	remedy := "mend the JSON there"
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(rest, prefix) })
	}
	switch {
	case errors.Is(err, errTooDeep):
		return r.Errorf(uint32(offset-1), "nested more than %d levels deep, which is the limit; measure an inner part", MaxDepth)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return r.Errorf(uint32(offset), "the JSON ends too soon; the file may be cut off, so save it again whole")
	case startsWith("//", "/*", "#"):
		remedy = "JSON has no comments, so remove it"
	case startsWith("'", "“", "”"):
		remedy = "JSON strings take straight double quotes"
	case startsWith("NaN", "Infinity", "None", "True", "False"):
		remedy = "write null, true or false, or put it in quotes"
	case startsWith(",", "]", "}"):
		remedy = "look for a comma too many, or a missing value"
	case startsWith("```"):
		remedy = "remove the Markdown fence around it"
	case startsWith("HTTP/"):
		remedy = "save the reply's body without its headers"
	}
	return r.Errorf(uint32(offset), "not valid JSON: %v; %s", err, remedy)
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
		for i := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			if n.Kind == Object {
				out = append(AppendString(out, n.Items[i].Key), ':')
			}
			out = n.Items[i].AppendJSON(out)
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
