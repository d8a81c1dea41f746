package stage

import (
	"regexp"
	"strings"
)

// quotedValue matches where a decoder's error quotes the data, which a results file must not hold.
var quotedValue = regexp.MustCompile(`(the string|the key) "(\\.|[^"\\])*"|(the number) \S+|(invalid value for [^:]*): .*`)

// WithoutValues words a codec's error for a results file.
func WithoutValues(err error) string {
	cause, _, _ := strings.Cut(quotedValue.ReplaceAllString(err.Error(), "$1$3$4 …"), "; ")
	return cause
}
