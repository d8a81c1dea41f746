package api

import "whichwire/internal/input"

// Shapes sorts JSON values into groups that have most of their keys in common.
type Shapes struct {
	groups map[string][]shape
	count  int
}

// shape is the keys of a group's first value.
type shape struct {
	group int
	keys  map[string]bool
}

// Sort returns the number of the value's group, counting from 0. Values of different kinds, which the
// caller names, never share one.
func (s *Shapes) Sort(kind string, value *input.Node) int {
	const alike = 0.6
	keys := map[string]bool{}
	collectKeys(value, "", 3, keys)
	for _, known := range s.groups[kind] {
		if overlap(keys, known.keys) >= alike {
			return known.group
		}
	}
	if s.groups == nil {
		s.groups = map[string][]shape{}
	}
	s.groups[kind] = append(s.groups[kind], shape{s.count, keys})
	s.count++
	return s.count - 1
}

// collectKeys gathers the paths of the outer members. It reads only the start of a list or a map.
func collectKeys(node *input.Node, path string, levels int, keys map[string]bool) {
	const mostElements, mostMembers = 8, 200
	if node.Kind == input.Array {
		for _, element := range node.First(mostElements) {
			collectKeys(&element, path+"[]", levels, keys)
		}
		return
	}
	keys[path] = true
	if levels == 0 {
		return
	}
	for _, member := range node.First(mostMembers) {
		key := member.Key
		if input.IsDataKey(key) {
			key = "*"
		}
		collectKeys(&member, path+"."+key, levels-1, keys)
	}
}

func overlap(a, b map[string]bool) float64 {
	common := 0
	for key := range a {
		if b[key] {
			common++
		}
	}
	return float64(common) / float64(max(len(a)+len(b)-common, 1))
}
