package badinput

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML gives a YAML decoder's first complaint as one message. manual is the page that lists the keys.
func YAML(file string, err error, manual string) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause, _, _ = strings.Cut(wrong.Errors[0], " in type ") // our type's name means nothing to the user
	} else if errors.Is(err, io.EOF) {
		cause = "the file is empty"
	}
	return Errorf("%s:%s; %s lists the keys and their values", file, strings.TrimPrefix(" "+cause, " line "), manual)
}
