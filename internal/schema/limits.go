package schema

import (
	"strings"
	"text/scanner"

	"whichwire/internal/sys/badinput"
)

const (
	// MaxFields keeps a FlatBuffers table inside the 64 kB that its offsets can address.
	MaxFields = 4000
	// MaxTotalFields bounds the code that a schema generates. It bounds types and enum values too.
	MaxTotalFields = 100_000
	// maxNesting bounds blocks, option values and dotted names. protoc stops at the same depth.
	maxNesting = 100
)

// CheckFieldCount refuses a schema with more than MaxTotalFields.
func CheckFieldCount(file string, total int) error { return checkTotal(file, "fields", total) }

func checkTotal(file, what string, total int) error {
	if total > MaxTotalFields {
		return badinput.Errorf("%s: the schema has at least %d %s, and the limit is %d; measure a smaller part of it", file, total, what, MaxTotalFields)
	}
	return nil
}

// Tokens splits a .proto or a .fbs into words, numbers, strings and marks, and skips its comments.
// Mistakes are left for the compiler to explain.
func Tokens(text string) *scanner.Scanner {
	tokens := new(scanner.Scanner).Init(strings.NewReader(text))
	tokens.Mode = scanner.GoTokens &^ scanner.ScanRawStrings
	tokens.Error = func(*scanner.Scanner, string) {}
	return tokens
}

// census counts what a schema's files declare, from their tokens. Compiling a file costs a hundred
// times as much, so the limits are checked here first.
type census map[string]int

// block is an open bracket. Outside a message or an enum, member is empty.
type block struct {
	name, member string
	members      *int
}

// add counts one file, and returns the paths that it imports.
func (c census) add(file, text string) (imports []string, err error) {
	tokens, open := Tokens(text), []block{{}}
	var statement []string // the first words since the last statement ended
	previous, dots := ';', 0
	for token := tokens.Scan(); token != scanner.EOF && err == nil; previous, token = token, tokens.Scan() {
		inside := open[len(open)-1]
		switch token {
		case '{', '[', '<', '(':
			opened := openBlock(token, statement, inside)
			if open = append(open, opened); opened.name != "" {
				err = c.count(file, "messages and enums")
			}
		case '}', ']', '>', ')':
			open = open[:max(1, len(open)-1)]
		case '.':
			dots++
		case scanner.Ident:
			if len(statement) < 2 {
				statement = append(statement, tokens.TokenText())
			}
		case scanner.String, scanner.Char:
			if len(open) == 1 && len(statement) > 0 && statement[0] == "import" {
				imports = append(imports, strings.Trim(tokens.TokenText(), `"'`))
			}
		case '=':
			if inside.member != "" && len(statement) > 0 && statement[0] != "option" {
				err = c.countMember(file, inside)
			}
		}
		if token == ';' || token == '{' || token == '}' {
			statement = statement[:0]
		}
		if previous == '=' || token == ';' || token == ',' || token == ':' || token == '{' {
			dots = 0
		}
		if len(open) > maxNesting+1 || dots > maxNesting {
			return nil, badinput.Errorf("%s:%d:%d: this is nested more than %d levels deep; flatten it, or remove the option from a copy of the file",
				file, tokens.Line, tokens.Column, maxNesting)
		}
	}
	return imports, err
}

func openBlock(bracket rune, statement []string, outer block) block {
	if bracket != '{' || len(statement) < 2 {
		return block{}
	}
	switch {
	case statement[0] == "enum":
		return block{statement[1], "enum values", new(int)}
	case statement[0] == "oneof":
		return outer
	case statement[0] == "message", statement[0] == "extend", statement[1] == "group":
		return block{statement[1], "fields", new(int)}
	default:
		return block{}
	}
}

func (c census) count(file, what string) error {
	c[what]++
	return checkTotal(file, what, c[what])
}

func (c census) countMember(file string, of block) error {
	if *of.members++; of.member == "fields" && *of.members > MaxFields {
		return badinput.Errorf("%s: %s has at least %d fields, and the limit is %d; split the message or use a map", file, of.name, *of.members, MaxFields)
	}
	return c.count(file, of.member)
}
