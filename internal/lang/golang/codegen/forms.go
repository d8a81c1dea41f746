package codegen

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
)

// form is how the libraries that work from struct tags hold a message. Each is more general than the last.
type form int

const (
	// asPlain is the plain type itself.
	asPlain form = iota
	// asTyped is a second type, because a map in it has keys that must become text.
	asTyped
	// asPartlyTree is a second type with a generic tree somewhere in it.
	asPartlyTree
	// asTree is an `any`.
	asTree
)

func (m *Model) chooseForms() {
	m.forms = map[*schema.Message]form{}
	messages := m.Workload.Schema.Messages
	for _, message := range messages {
		if !typeable(message) {
			m.forms[message] = asTree
		}
	}
	for changed := true; changed; {
		changed = false
		for _, message := range slices.Backward(messages) {
			for _, f := range message.Fields {
				if needed := m.formFor(message, f); needed > m.forms[message] {
					m.forms[message], changed = needed, true
				}
			}
		}
	}
}

// formFor returns the form that one field forces on its message.
func (m *Model) formFor(message *schema.Message, f *schema.Field) form {
	switch {
	case m.isTree(message, f) && message.Shape == schema.Wrapper:
		return asTree
	case m.isTree(message, f):
		return asPartlyTree
	case f.IsMap() && f.MapKey != protoreflect.StringKind:
		return max(asTyped, m.forms[f.Message])
	default:
		return m.forms[f.Message]
	}
}

// isTree reports whether no Go type with a tag writes the field as the user does.
func (m *Model) isTree(message *schema.Message, f *schema.Field) bool {
	switch {
	case m.unusual[f.Desc] && !f.EnumNumbers, m.forms[f.Message] == asTree:
		return true
	case f.Enum != nil:
		return f.Enum.WellKnown || m.holdsName(f) && f.Singular() && !f.Optional && f.Unset == schema.Null
	default:
		return f.Quoted && (!f.Singular() || message.Shape != schema.Record)
	}
}

func typeable(message *schema.Message) bool {
	if message.Shape != schema.Record {
		return isAlias(message) && wrapperDepth(message) <= maxWrappers || message.Shape == schema.Timestamp
	}
	// Most libraries match keys whatever their case, and differ in which field then wins. In a struct,
	// they all read null as they read an absent member.
	folded := map[string]bool{}
	for _, f := range message.Fields {
		key := strings.ToLower(strings.ToUpper(f.Key))
		if !taggable(f.Key) || folded[key] || f.NullSetsIt() {
			return false
		}
		folded[key] = true
	}
	return true
}

// maxWrappers bounds types such as [][][]T. The time that sonic takes to compile one doubles with each level.
const maxWrappers = 8

func wrapperDepth(message *schema.Message) (depth int) {
	for ; message != nil && message.Shape == schema.Wrapper && depth <= maxWrappers; depth++ {
		message = message.Fields[0].Message
	}
	return depth
}

// taggable reports whether every library's tag syntax can name the key.
func taggable(key string) bool {
	return key != "" && key != "-" && key != "_msgpack" && key == strings.TrimSpace(key) &&
		!strings.ContainsFunc(key, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
		})
}

// tag returns the struct tag of a taggable field. fxamacker/cbor reads the json tag too.
func tag(key string, omitted, quoted bool) string {
	json, msgpack := key, key
	if strings.Contains(key, ":") {
		msgpack = "'" + key + "'"
	}
	if omitted {
		json, msgpack = json+",omitempty", msgpack+",omitempty"
	}
	if quoted {
		json += ",string"
	}
	return "`json:" + strconv.Quote(json) + " msgpack:" + strconv.Quote(msgpack) + "`"
}
