package main

import (
	"debug/buildinfo"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"whichwire/internal/results"
	"whichwire/internal/testkit/clitest"
	"whichwire/internal/testkit/testenv"
)

func TestLicencesListTheModulesInTheBinary(t *testing.T) {
	t.Parallel()
	binary, err := buildinfo.ReadFile(clitest.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	page, linked := readFile(t, testenv.Path("docs", "licences.md")), map[string]bool{}
	for _, module := range binary.Deps {
		if linked[module.Path] = true; !strings.Contains(page, "`"+module.Path+"`") {
			t.Errorf("docs/licences.md lacks %s; read its licence, and add it", module.Path)
		}
	}
	for _, listed := range regexp.MustCompile("`(\\w+\\.[\\w.]+/[^`]+)`( \\(on \\w+\\))?").FindAllStringSubmatch(page, -1) {
		if oneSystemOnly := listed[2] != ""; !linked[listed[1]] && !oneSystemOnly {
			t.Errorf("docs/licences.md lists %s, which isn't in the binary", listed[1])
		}
	}
}

func TestEveryKeyOfTheResultsIsDescribed(t *testing.T) {
	t.Parallel()
	page := readFile(t, testenv.Path("docs", "results.md"))
	var check func(reflect.Type)
	check = func(kind reflect.Type) {
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(kind.Elem())
		case reflect.Struct:
			for field := range kind.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if key != "" && key != "-" && !strings.Contains(page, "`"+key+"`") && !strings.Contains(page, "`"+key+"[]`") {
					t.Errorf("docs/results.md lacks %s, of %s", key, kind.Name())
				}
				check(field.Type)
			}
		}
	}
	check(reflect.TypeFor[results.Results]())
}
