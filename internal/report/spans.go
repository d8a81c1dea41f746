package report

import "regexp"

// span is a run of a sentence.
type span struct {
	Text string
	Code bool
}

var codeInProse = regexp.MustCompile("`([^`]+)`|\\B(--[a-z][a-z0-9-]*)")

// spans cuts a sentence at its flags, and at the code that it has between backticks.
func spans(sentence string) (all []span) {
	end := 0
	for _, at := range codeInProse.FindAllStringSubmatchIndex(sentence, -1) {
		code := codeInProse.ExpandString(nil, "$1$2", sentence, at)
		all, end = append(all, span{Text: sentence[end:at[0]]}, span{Text: string(code), Code: true}), at[1]
	}
	return append(all, span{Text: sentence[end:]})
}
