package input

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

var dataKey = regexp.MustCompile(strings.Join([]string{
	`[\w+-]@[\w-]+\.\w`,              // an email address
	`\w://`,                          // a URL
	`\d{6}|^\d{4,5}$|[-_:]\d{5}`,     // a long number
	`\d{4}-\d\d|\d+\.\d+\.\d+\.\d+`,  // a date, or an IP address
	`^[0-9a-fA-F-]{16,}$|[\w+/]{80}`, // a UUID, a hash or base64
	`(\d+[a-z]+){4}`,                 // a token in lower case
}, "|"))

// IsDataKey reports whether an object's key is surely data, and no name that a programmer chose. It must
// be sure, since a record that is taken for a map makes Protobuf look worse than it is.
func IsDataKey(key string) bool {
	const shortestToken, scraps = 12, 4
	if len(key) < shortestToken && !strings.ContainsAny(key, "0123456789@:") {
		return false
	}
	return dataKey.MatchString(key) || IsRandom(key, shortestToken, scraps)
}

var (
	unbroken = regexp.MustCompile(`[A-Za-z\d]+`)
	piece    = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]|\d+`)
	syllable = regexp.MustCompile(`^[A-Za-z][a-z]*[aeiouy][a-z]+$|^[A-Za-z][a-z]+[aeiouy]$|^[AEIOUaeiou][a-z]{2,}$|^(By|Id|In|Is|Of|On|To|At|is)$`)
	acronym  = regexp.MustCompile(`[A-Z]{2,}`)
)

// IsRandom reports whether the text has a run of letters and digits, of at least that length, that is
// mostly scraps of which no word is made. Capitals in a row count as one scrap.
func IsRandom(text string, length, scraps int) bool {
	for _, run := range unbroken.FindAllString(text, -1) {
		if len(run) < length {
			continue
		}
		count, covered := 0, 0
		for _, part := range piece.FindAllString(run, -1) {
			if !syllable.MatchString(part) {
				count, covered = count+1, covered+len(part)
			}
		}
		for _, capitals := range acronym.FindAllString(run, -1) {
			count -= len(capitals) - 2
		}
		if count >= scraps && 5*covered >= 2*len(run) {
			return true
		}
	}
	return false
}

//go:embed commonwords.txt
var commonText string

// commonWords are those that programmers often use in routes and keys, in sorted order.
var commonWords = strings.Fields(commonText)

// IsCommonName reports whether a name is made of such words alone. Any other may be a person's.
func IsCommonName(name string) bool {
	isListed := func(word string) bool {
		_, found := slices.BinarySearch(commonWords, word)
		return found
	}
	for _, part := range piece.FindAllString(acronym.ReplaceAllStringFunc(name, strings.ToLower), -1) {
		word := strings.ToLower(part)
		forms := []string{strings.TrimSuffix(word, "ies") + "y"}
		for _, ending := range []string{"", "s", "es", "ed", "ing"} {
			forms = append(forms, strings.TrimSuffix(word, ending))
		}
		if word[0] > '9' && !slices.ContainsFunc(forms, isListed) {
			return false
		}
	}
	return piece.MatchString(name)
}
