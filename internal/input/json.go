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
	if values.Len() != 1 {
		return nil, doc.Errorf(0, "there are %d JSON values; give exactly one", values.Len())
	}
	doc.Root = values.First(1)[0]
	return doc, nil
}

// readJSON reads one value, or a stream of them as an array.
func (d *Document) readJSON(stream bool) error {
	values, err := d.jsonValues()
	if err == nil && values.Len() > 1 {
		values, err = d.withoutStatus(values)
	}
	switch {
	case err != nil:
		return err
	case values.Len() == 1 && (!stream || isRecordArray(values.First(1)[0])):
		d.Root = values.First(1)[0]
	default:
		d.Root = values
	}
	return nil
}

// isRecordArray knows an ordinary JSON array of records that was saved under an NDJSON name.
func isRecordArray(n Node) bool {
	return n.Kind == Array && n.Len() > 0 && n.First(1)[0].Kind == Object
}

type jsonReader struct {
	*Document
	decoder *jsontext.Decoder
	index   *jsonIndex
	// keys holds the keys of every open object.
	keys []string
}

// jsonValues returns the values in the text as an array.
func (d *Document) jsonValues() (Node, error) {
	r := jsonReader{Document: d, index: &jsonIndex{text: d.text, resolved: map[uint32]Node{}}}
	r.decoder = jsontext.NewDecoder(strings.NewReader(d.text), jsontext.AllowDuplicateNames(true))
	values := Node{Kind: Array, store: r.index}
	for ; ; values.count++ {
		if err := r.value(); err == io.EOF { // A wrapped EOF is a cut-off value.
			return values, nil
		} else if err != nil {
			return values, r.explain(err)
		}
	}
}

var errTooDeep = errors.New("too deep")

func (r *jsonReader) value() error {
	switch r.decoder.PeekKind() {
	case '[':
		return r.container(']')
	case '{':
		return r.container('}')
	}
	raw, err := r.decoder.ReadValue()
	end := uint32(r.decoder.InputOffset())
	r.index.tokens = append(r.index.tokens, token{end - uint32(len(raw)), end})
	return err
}

func (r *jsonReader) container(closer jsontext.Kind) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	if r.decoder.StackDepth() > MaxDepth {
		return errTooDeep
	}
	at, firstKey := r.index.length(), len(r.keys)
	r.index.tokens = append(r.index.tokens, token{start: uint32(r.decoder.InputOffset() - 1)})
	for r.decoder.PeekKind() != closer {
		if closer == '}' {
			if err := r.value(); err != nil {
				return err
			}
			r.keys = append(r.keys, r.index.unquote(r.index.length()-1))
		}
		if err := r.value(); err != nil {
			return err
		}
	}
	r.index.tokens[at].end = r.index.length()
	if hasDuplicate(r.keys[firstKey:]) {
		object, _ := r.index.item(Array, at)
		r.index.resolved[at] = Container(Object, r.keepLast(object.Items()))
	}
	r.keys = r.keys[:firstKey]
	_, err := r.decoder.ReadToken()
	return err
}

// hasDuplicate sorts the keys.
func hasDuplicate(keys []string) bool {
	slices.Sort(keys)
	return len(slices.Compact(keys)) < len(keys)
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
		if len(r.duplicates) < mostWarnings && !slices.ContainsFunc(r.duplicates, func(n Node) bool { return n.Key == member.Key }) {
			r.duplicates = append(r.duplicates, member)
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
		remedy = "give each reply a file of its own, with nothing after its body"
	case r.decoder.StackDepth() == 0 && r.decoder.InputOffset() > 0:
		remedy = "remove what follows the JSON, such as the text of curl -w"
	case r.decoder.InputOffset() == 0:
		remedy = "it may be an error message or a log, so save the JSON alone"
	}
	return r.Errorf(uint32(offset), "not valid JSON: %v; %s", err, remedy)
}
