package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

var fieldLine = regexp.MustCompile(`(?m)^message (\w+) |^  .*\b(f\d+) = (\d+).*\n`)

func TestNoFieldNumberIsEverUsedTwice(t *testing.T) {
	t.Parallel()
	deleted := 0
	for seed := range uint64(6) {
		random, f := rand.New(rand.NewPCG(seed, 5)), newSchemaFolder(t)
		members := func() string {
			var all []string
			for _, n := range random.Perm(12)[:1+random.IntN(3)] {
				all = append(all, fmt.Sprintf(`"f%d":%s`, n, []string{"1", `"x"`, "[true]"}[n%3]))
			}
			return strings.Join(all, ",")
		}
		uses := map[string]string{}
		for range 8 {
			f.add(fmt.Sprintf(`{"inner":{"name":"a",%s},%s}`, members(), members()))
			text, message := f.read("schema.proto"), ""
			kept := fieldLine.ReplaceAllStringFunc(text, func(line string) string {
				match := fieldLine.FindStringSubmatch(line)
				if match[1] != "" {
					message = match[1]
					return line
				}
				number := message + " " + match[3]
				if used := uses[number]; used != "" && used != line {
					t.Fatalf("seed %d: %s was %s\n%s", seed, number, used, text)
				}
				if uses[number] = line; random.IntN(3) > 0 {
					return line
				}
				uses[number] = "deleted"
				deleted++
				return ""
			})
			f.edit("schema.proto", text, kept)
		}
	}
	if deleted < 50 {
		t.Errorf("only %d fields were deleted", deleted)
	}
}
