// Package negotiate picks from what a server offers by an Accept or Accept-Encoding header, as RFC 9110
// section 12 describes.
package negotiate

import (
	"strconv"
	"strings"
)

// Offer is a media type or a content coding, in lower case.
type Offer struct {
	Name string
	// Alias is true where only the name itself matches, and no wildcard. Otherwise refusing a format's
	// usual name beside */* would bring the same format under another.
	Alias bool
}

// match is the range that decides an offer's quality.
type match struct {
	quality               float64
	specificity, position int
}

func (a match) beats(b match) bool {
	switch {
	case a.quality != b.quality:
		return a.quality > b.quality
	case a.specificity != b.specificity:
		return a.specificity > b.specificity
	default:
		return a.position < b.position
	}
}

// Best returns the index of the offer that the header prefers, or -1 where it accepts none. An empty
// header accepts the first.
func Best(header string, offers []Offer) int {
	if header == "" {
		return 0
	}
	for i, offer := range offers {
		if header == offer.Name {
			return i
		}
	}
	ranges := parse(header)
	if len(ranges) == 0 {
		return 0
	}
	best, bestMatch := -1, match{}
	for i, offer := range offers {
		if m := offer.match(ranges); m.quality > 0 && m.beats(bestMatch) {
			best, bestMatch = i, m
		}
	}
	return best
}

// Coding is Best for Accept-Encoding. The first offer is identity, which is acceptable unless refused.
func Coding(header string, offers []Offer) int {
	if best := Best(header, offers); best >= 0 || offers[0].match(parse(header)).specificity > 0 {
		return best
	}
	return 0
}

type weighted struct {
	name    string
	quality float64
}

// parse ignores parameters other than q, and takes a q that it can't read as 1.
func parse(header string) []weighted {
	var ranges []weighted
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		name, parameters, _ := strings.Cut(item, ";")
		r := weighted{strings.TrimSpace(name), 1}
		for parameter := range strings.SplitSeq(parameters, ";") {
			if text, isQuality := strings.CutPrefix(strings.TrimSpace(parameter), "q="); isQuality {
				if q, err := strconv.ParseFloat(text, 64); err == nil && 0 <= q && q <= 1 {
					r.quality = q
				}
			}
		}
		if r.name != "" {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

func (o Offer) match(ranges []weighted) match {
	var found match
	for position, r := range ranges {
		specificity := 0
		switch {
		case r.name == o.Name:
			specificity = 3
		case o.Alias:
		case r.name == "*/*" || r.name == "*":
			specificity = 1
		case strings.HasSuffix(r.name, "/*") && strings.HasPrefix(o.Name, strings.TrimSuffix(r.name, "*")):
			specificity = 2
		}
		if specificity > found.specificity {
			found = match{r.quality, specificity, position}
		}
	}
	return found
}
