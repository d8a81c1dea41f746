package badinput

import (
	"regexp"
	"strings"
)

var (
	yamlLine         = regexp.MustCompile(`line (\d+): (.*)`)
	yamlUnknownField = regexp.MustCompile(`field (.+) not found in type \S+`)
	yamlWrongType    = regexp.MustCompile(`cannot unmarshal !!(\w+) (.*)into (\S+)`)
)

// YAML words a YAML decoder's first complaint as one message. manual is the page that lists the keys.
func YAML(file string, err error, manual string) error {
	place, cause := file, strings.TrimPrefix(err.Error(), "yaml: ")
	if found := yamlLine.FindStringSubmatch(cause); found != nil {
		place, cause = file+":"+found[1], found[2]
	}
	if cause == "EOF" {
		cause = "the file is empty"
	}
	cause = yamlUnknownField.ReplaceAllString(cause, `there is no key "$1" here`)
	cause = yamlWrongType.ReplaceAllString(cause, `the $1 ${2}is the wrong kind of value for this key`)
	return Errorf("%s: %s; %s lists the keys and their values", place, cause, manual)
}
