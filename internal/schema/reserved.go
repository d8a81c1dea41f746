package schema

import (
	"slices"
	"strings"
)

// Reserved holds further words that one language can't use. It is data in that language's folder, and
// changes only that language's own generated code.
type Reserved []string

// Escape returns a spelling of an Ident that is free in the language. No Ident ends in an underscore.
func (r Reserved) Escape(name string) string {
	if slices.Contains(r, name) {
		return name + "_"
	}
	return name
}

// The lists below are version 1 of the names, and are frozen: they decide the names in users' .fbs files,
// adapters and apps. Every name is folded: lower case, with no underscores.

// keywords are those of Go, Swift, C#, Java, JavaScript, TypeScript, Python and the two schema languages.
const keywords = `abstract and any arguments as assert associatedtype async await base bool boolean break byte
	case catch chan char checked class const constructor continue debugger decimal def default defer deinit del
	delegate delete do double elif else enum eval except explicit export extends extension extern
	fallthrough false fileprivate final finally fixed float for foreach from func function global go goto guard if
	implements implicit import in infinity init inout instanceof int interface internal is lambda let lock long map namespace
	nan native new nil none nonlocal not null object operator or out override package params pass private protected
	protocol prototype public raise range readonly ref repeat rethrows return sbyte sealed select self short sizeof
	stackalloc static strictfp string struct subscript super switch synchronized this throw throws transient true
	try type typealias typeof uint ulong unchecked undefined unsafe ushort using var virtual void volatile where
	while with yield`

// reservedMembers adds the methods and variables that generated classes have beside their fields.
var reservedMembers = wordSet(keywords, `allfields bb bbpos builder bytesize cachedsize classname clear clone cls com copyfrom
	decode defaultinstance defaultinstancefortype descriptor descriptorfortype encode equals extensionmap extensions
	extensionrangearray finalize flatbuffers getclass gethashcode gettype hashcode hashvalue hasownproperty initializationerrorstring
	initialized isinitialized java marshal marshalvt memberwiseclone memoizedserializedsize mergefrom model notify notifyall pack
	parser parserfortype protomessage protoreflect reset serializedsize sizecache sizevt table tojson tostring unknownfields unmarshal unmarshalvt
	unpack unpackto validateversion valueof wait`)

var reservedEnumValues = wordSet(keywords, `name names mro`)

// reservedTypes adds the standard types and helpers that generated code refers to without a package.
var reservedTypes = wordSet(keywords, `action actor array arraylist basevector bigint biginteger box buffer builder bundle bytebuffer
	byteorder bytes byteselement bytestring calendar character codable codec codingkey codingkeys collection constants data date
	datetime datetimeoffset decodable decoder deprecated descriptor dict dictionary duration encodable encoder equatable error exception
	flatbufferbuilder flatbuffers foundation hashable hashmap instant int16 int32 int64 int8 integer iterable iterator json
	jsonvalue list locale main math message mirror model never number optional parser promise reader record result
	runtime sendable sequence set span stream suppresswarnings swift symbol system table task thread timespan timestamp timezone
	uint16 uint32 uint64 uint8 uint8array union url uuid value vector verifier view writer
	fieldpaths harness indirect models numbered openenum packedany proto protobufmessage protobufreader protobufwriter quoted wire wireclient`)

func wordSet(lists ...string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(strings.Join(lists, " ")) {
		set[word] = true
	}
	return set
}

var (
	memberPrefixes = strings.Fields("add all clear contains get has merge mutable mutate put remove set")
	memberSuffixes = strings.Fields(`array asbytebuffer asnumpy builder builderlist bykey bytes case count fieldbuilder fieldnumber
		inbytebuffer isnone length list map offset orbuilder orbuilderlist ordefault orthrow value valuelist valuemap vector`)
)

// derivedMembers lists the accessors that protoc and flatc make from a field's name.
func derivedMembers(name string) []string {
	names := []string{"create" + name + "vector", "start" + name + "vector"}
	for _, prefix := range memberPrefixes {
		names = append(names, prefix+name)
	}
	for _, suffix := range memberSuffixes {
		names = append(names, name+suffix)
	}
	return names
}

// derivedTypes lists the companion types that protoc, flatc and our generators make from a type's name.
func derivedTypes(name string) []string {
	return []string{name + "t", name + "orbuilder", name + "view", name + "schema", name + "converter"}
}
