package api

import (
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
	// view matches the words that stand beside a collection's ids.
	view = regexp.MustCompile(`^(me|self|current|latest|search|count|all|new|default|list|recent|popular|featured|summary|stats)$`)
	// identity matches the keys under which a reply says what it is about.
	identity = regexp.MustCompile(`(?i)^(id|slug|login|user_?name|user|owner|handle|name|key|code|sku|token)$|(_id|_slug|(?-i:Id|Slug))$`)
)

// hideSlugs finds the ids that read as words, such as alice in /users/alice, in calls whose paths agree
// before depth. Such a word is one that its reply names as its own, or one of several that get like replies.
func hideSlugs(calls []*routed, depth int) {
	calls = slices.DeleteFunc(calls, func(r *routed) bool { return len(r.segments) <= depth })
	if len(calls) == 0 {
		return
	}
	if depth > 0 && !prefix.MatchString(calls[0].segments[depth-1]) {
		siblings := bySegment(calls, depth)
		for _, slug := range findSlugs(siblings, depth, calls[0].segments[depth-1]) {
			for _, r := range siblings[slug] {
				r.hide(depth)
			}
		}
	}
	for _, below := range bySegment(calls, depth) {
		hideSlugs(below, depth+1)
	}
}

func bySegment(calls []*routed, depth int) map[string][]*routed {
	groups := map[string][]*routed{}
	for _, r := range calls {
		groups[r.segments[depth]] = append(groups[r.segments[depth]], r)
	}
	return groups
}

func findSlugs(siblings map[string][]*routed, depth int, parent string) (slugs []string) {
	const mostWords = 100
	enough := 3
	if isParameter(parent) {
		enough = 8 // /users/{id}/followers and /users/{id}/following are alike, and two endpoints
	} else if strings.HasSuffix(parent, "s") {
		enough = 2
	}
	var alike Shapes
	found := map[string]bool{}
	members := map[int][]string{}
	for _, segment := range slices.Sorted(maps.Keys(siblings)) {
		if view.MatchString(segment) {
			continue
		}
		found[segment] = len(siblings) > mostWords
		for _, r := range examples(siblings[segment], depth) {
			doc, err := input.ParseJSON("", r.Reply.trimmed())
			if err != nil {
				continue
			}
			if namesItself(&doc.Root, strings.TrimSuffix(segment, ending.FindString(segment)), 3) {
				found[segment] = true
			}
			// Actions such as /jobs/start and /jobs/stop get like replies too, but they aren't GETs.
			if r.Method == http.MethodGet && doc.Root.Len() > 0 {
				group := alike.Sort(r.rest(depth), &doc.Root)
				members[group] = append(members[group], segment)
			}
		}
	}
	for _, group := range members {
		for _, segment := range group {
			found[segment] = found[segment] || len(group) >= enough
		}
	}
	for segment, isSlug := range found {
		if isSlug && !isParameter(segment) {
			slugs = append(slugs, segment)
		}
	}
	return slugs
}

// rest is the method, and the path after depth.
func (r *routed) rest(depth int) string {
	return r.Method + " " + strings.Join(r.segments[depth+1:], "/")
}

// examples picks a call with a reply for each of the first few routes that go on from depth.
func examples(calls []*routed, depth int) (picked []*routed) {
	const most = 4
	for _, r := range calls {
		isLike := func(other *routed) bool { return other.rest(depth) == r.rest(depth) }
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
