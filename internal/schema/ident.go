package schema

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// maxIdent keeps file names, which some generators make from type names, well inside every limit.
const maxIdent = 60

// Words splits any text into lower-case ASCII words, each of letters and then perhaps digits. With no
// word that starts with a digit, every code generator camel-cases them the same way.
func Words(text, fallback string) []string {
	var words []string
	var previous rune
	length := 0
	letters := []rune(strings.Map(dropMark, norm.NFKD.String(text)))
	for i, r := range letters {
		if length >= maxIdent {
			break
		}
		switch {
		case isDigit(r):
			if len(words) == 0 {
				words = append(words, "n")
			}
		case isLower(r) || isUpper(r):
			endsAcronym := isUpper(previous) && i+1 < len(letters) && isLower(letters[i+1])
			continues := (isLower(previous) || isUpper(previous)) && (isLower(r) || isUpper(previous) && !endsAcronym)
			if !continues {
				words = append(words, "")
			}
		default:
			previous = 0
			continue
		}
		words[len(words)-1] += string(unicode.ToLower(r))
		previous = r
		length++
	}
	if len(words) == 0 {
		return []string{fallback}
	}
	return words
}

func dropMark(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isLower(r rune) bool { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }

func identOf(words []string) Ident {
	var pascal strings.Builder
	for _, word := range words {
		pascal.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return Ident{strings.Join(words, "_"), words[0] + pascal.String()[len(words[0]):], pascal.String()}
}

// Namer hands out identifiers that stay distinct once case and underscores are gone.
// The zero Namer reserves nothing.
type Namer struct {
	reserved map[string]bool
	// derive lists the further names that tools make from a name. They must stay free too.
	derive func(folded string) []string
	// taken holds the names handed out, and derived the names made from them.
	taken, derived map[string]bool
	next           map[string]int
}

// Take returns a free identifier for text. filler is the name of text with no letters or digits, and
// the suffix of a reserved word.
func (n *Namer) Take(text, filler string) Ident {
	if n.taken == nil {
		n.taken, n.derived, n.next = map[string]bool{}, map[string]bool{}, map[string]int{}
	}
	words := Words(text, filler)
	if n.reserved[strings.Join(words, "")] {
		words = append(words, filler)
	}
	base, last := strings.Join(words, ""), words[len(words)-1]
	for {
		n.next[base]++
		if count := n.next[base]; count > 1 {
			words[len(words)-1] = last + strconv.Itoa(count)
		}
		if n.claim(strings.Join(words, "")) {
			return identOf(words)
		}
	}
}

func (n *Namer) claim(folded string) bool {
	if n.taken[folded] || n.derived[folded] || n.reserved[folded] {
		return false
	}
	var derived []string
	if n.derive != nil {
		derived = n.derive(folded)
	}
	for _, name := range derived {
		if n.taken[name] {
			return false
		}
	}
	n.taken[folded] = true
	for _, name := range derived {
		n.derived[name] = true
	}
	return true
}

func (s *Schema) assignNames() {
	types := Namer{reserved: reservedTypes, derive: derivedTypes}
	for _, m := range s.Messages {
		m.Ident = types.Take(typeName(m.Desc.ParentFile().Package(), m.Desc.FullName(), m.WellKnown), "message")
	}
	for _, e := range s.Enums {
		e.Ident = types.Take(typeName(e.Desc.ParentFile().Package(), e.Desc.FullName(), e.WellKnown), "enum")
		values := Namer{reserved: reservedEnumValues}
		for i := range e.Values {
			e.Values[i].Ident = values.Take(e.Values[i].Name, "value")
		}
	}
	for _, m := range s.Messages {
		members := Namer{reserved: reservedMembers, derive: derivedMembers}
		if m.WellKnown {
			members = Namer{} // their libraries have named these fields already
		} else {
			// C# and flatc refuse a member that has its type's name, and flatc makes methods from that name.
			for _, prefix := range []string{"", "create", "start", "end", "get root as "} {
				members.Take(prefix+m.Ident.Pascal, "field")
			}
		}
		for _, f := range m.Fields {
			name := string(f.Desc.Name())
			if !m.WellKnown && strings.Join(Words(name, ""), "") == strings.ToLower(m.Ident.Pascal) {
				name += "_field"
			}
			f.Ident = members.Take(name, "field")
			// Some libraries refuse a field whose name is another field's JSON name.
			for other := m.Desc.Fields().ByJSONName(f.Ident.Snake); other != nil && other != f.Desc; other = m.Desc.Fields().ByJSONName(f.Ident.Snake) {
				f.Ident = members.Take(name, "field")
			}
			if f.IsMap() {
				f.Entry = types.Take(clip(m.Ident.Pascal)+clip(f.Ident.Pascal)+"Entry", "message")
			}
		}
		for _, o := range m.Oneofs {
			o.Ident = members.Take(string(o.Fields[0].Desc.ContainingOneof().Name()), "choice")
		}
	}
}

// TableName is the Ident.Pascal that a message has as the root of a schema.
func TableName(desc protoreflect.MessageDescriptor) string {
	types := Namer{reserved: reservedTypes}
	return types.Take(typeName(desc.ParentFile().Package(), desc.FullName(), IsWellKnown(desc)), "message").Pascal
}

func clip(name string) string { return name[:min(len(name), maxIdent/2-3)] }

func typeName[T ~string](pkg, full T, wellKnown bool) string {
	name := strings.TrimPrefix(string(full), string(pkg)+".")
	if wellKnown {
		return "Proto" + name
	}
	return name
}
