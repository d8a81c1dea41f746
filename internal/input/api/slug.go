package api

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"whichwire/internal/input"
)

var (
	// prefix matches the segments under which an API keeps its resources, so that what follows is no id.
	prefix = regexp.MustCompile(`(?i)^(|apis?|rest|rpc|trpc|v\d.*|.*[.-]api|internal|public|admin|.*\..*)$`)
	// owner matches what is followed by a name, though it is no plural, and notPlural the reverse.
	owner     = regexp.MustCompile(`(?i)^(u|user|profile|account|member|customer|author|people|org|team|tenant|workspace|project|channel|tag|search)$`)
	notPlural = regexp.MustCompile(`(?i)(ss|us|is|ics|^stats|^settings|^preferences|^utils|^tools|^services|^actions|^functions|^cms|^ws|^js|^ops)$`)
	// action matches the names of operations, such as findByStatus and reset-password.
	action = regexp.MustCompile(`^(get|find|list|fetch|search|count|by|create|add|update|set|delete|remove|check|validate|send|reset)([A-Z]|[-_][a-z])`)
	// identity matches the keys under which a reply says what it is about.
	identity = regexp.MustCompile(`(?i)^(id|slug|login|user_?name|user|owner|handle|name|key|code|sku|token)$|(_id|_slug|(?-i:Id|Slug))$`)
)

// hideSlugs finds the ids that read as words, such as alice in /users/alice, in calls whose paths agree
// before depth.
func hideSlugs(calls []*routed, depth int) {
	calls = slices.DeleteFunc(calls, func(r *routed) bool { return len(r.segments) <= depth })
	if len(calls) == 0 {
		return
	}
	segment := func(r *routed) string { return r.segments[depth] }
	if depth > 0 && !prefix.MatchString(calls[0].segments[depth-1]) {
		siblings := groupBy(calls, segment)
		for slug, isSure := range findSlugs(siblings, depth, calls[0].segments[depth-1]) {
			for _, r := range siblings[slug] {
				if r.hide(depth); !isSure {
					r.guess(depth, slug)
				}
			}
		}
	}
	for _, below := range groupBy(calls, segment) {
		hideSlugs(below, depth+1)
	}
}

func (r *routed) guess(depth int, word string) {
	if r.guesses == nil {
		r.guesses = map[int]string{}
	}
	r.guesses[depth] = word
}

// findSlugs is sure of a word that its reply names as its own. It guesses at one that programmers seldom
// use, where that follows a collection or is one of several that get like replies.
func findSlugs(siblings map[string][]*routed, depth int, parent string) (isSure map[string]bool) {
	const mostWords = 100
	enough := 3
	if isParameter(parent) {
		enough = 8 // /users/{id}/followers and /users/{id}/following are alike, and two endpoints
	}
	isCollection := owner.MatchString(parent) || strings.HasSuffix(parent, "s") && !notPlural.MatchString(parent)
	isSure = map[string]bool{}
	var alike Shapes
	members := map[int][]string{}
	for _, segment := range slices.Sorted(maps.Keys(siblings)) {
		isRare := !isParameter(segment) && !input.IsCommonName(stem(segment)) && !action.MatchString(segment) && !version.MatchString(segment)
		if isRare && (isCollection || len(siblings) > mostWords) && !strings.Contains(segment, "(") {
			isSure[segment] = false
		}
		for _, r := range examples(siblings[segment], depth) {
			reply := r.reply()
			if reply != nil && namesItself(reply, stem(segment), 3) {
				isSure[segment] = true
			}
			// Actions such as /job/start and /job/stop get like replies too, but they aren't GETs.
			if reply != nil && reply.Len() > 0 && r.Method == http.MethodGet && (isRare || isParameter(segment)) {
				group := alike.Sort(r.rest(depth), reply)
				members[group] = append(members[group], segment)
			}
		}
	}
	for _, group := range members {
		for _, segment := range group {
			if len(group) >= enough && !isSure[segment] && !isParameter(segment) {
				isSure[segment] = false
			}
		}
	}
	return isSure
}

// reply is nil where there is none that parses.
func (r *routed) reply() *input.Node {
	doc, err := input.ParseJSON("", r.Reply.trimmed())
	if err != nil {
		return nil
	}
	return &doc.Root
}

// rest is the method, and the path after depth.
func (r *routed) rest(depth int) string {
	return r.Method + " " + strings.Join(r.segments[depth+1:], "/")
}

// examples picks a call with a reply for each of the first few routes that go on from depth.
func examples(calls []*routed, depth int) (picked []*routed) {
	const most = 4
	for _, r := range calls {
		isLike := func(other *routed) bool {
			return other.Method == r.Method && slices.Equal(other.segments[depth+1:], r.segments[depth+1:])
		}
		if len(picked) < most && len(r.Reply.Content) > 0 && !slices.ContainsFunc(picked, isLike) {
			picked = append(picked, r)
		}
	}
	return picked
}

func namesItself(node *input.Node, segment string, levels int) bool {
	if node.Kind == input.String {
		return strings.EqualFold(node.Text, segment) && identity.MatchString(node.Key)
	}
	items := node.First(1)
	if node.Kind == input.Object {
		items = node.Items()
	}
	return levels > 0 && slices.ContainsFunc(items, func(item input.Node) bool { return namesItself(&item, segment, levels-1) })
}

// partUnlike takes the calls of one name. Hiding a word must not merge two routes, so a guess that gets
// other replies than the rest becomes {id2}, {id3} and so on.
func partUnlike(calls []*routed) {
	byWords := groupBy(calls, func(r *routed) string { return strings.Join(slices.Sorted(maps.Values(r.guesses)), "/") })
	if len(byWords) == 1 {
		return
	}
	var alike Shapes
	for _, words := range slices.Sorted(maps.Keys(byWords)) { // the sure ones have no word, and come first
		at := slices.IndexFunc(byWords[words], func(r *routed) bool { return len(r.Reply.Content) > 0 })
		reply := byWords[words][max(at, 0)].reply()
		if reply == nil || reply.Len() == 0 {
			continue
		}
		if group := alike.Sort("", reply); group > 0 {
			for _, r := range byWords[words] {
				depth := slices.Max(slices.Collect(maps.Keys(r.guesses)))
				r.segments[depth] = strings.Replace(r.segments[depth], placeholder, fmt.Sprintf("{id%d}", group+1), 1)
			}
		}
	}
}

// guessOf returns the route that undoes the guesses in one endpoint's calls, and counts their words.
func guessOf(calls []*routed) (route string, words int) {
	segments, seen := slices.Clone(calls[0].segments), map[string]bool{}
	for _, r := range calls {
		for depth, word := range r.guesses {
			segments[depth], seen[word] = anyWord, true
		}
	}
	if len(seen) == 0 {
		return "", 0
	}
	return "/" + strings.Join(segments, "/"), len(seen)
}
