package workload

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/results/units"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
)

type descriptors = []protoreflect.MessageDescriptor

// chooseRoot finds the message that was named, or else the only one that makes sense.
func (l *loader) chooseRoot(source *schema.Source, doc *input.Document) (protoreflect.MessageDescriptor, error) {
	own := messagesIn(source.File.Messages())
	if l.Message != "" {
		return l.namedRoot(source, own)
	}
	if len(own) == 0 {
		return nil, badinput.Errorf("%s:1: the file declares no message; name one that it imports with --message", l.Proto)
	}
	candidates := outermost(own)
	if doc != nil && doc.Table == nil && len(own) > 1 {
		for _, pool := range []descriptors{candidates, own} {
			if fitting := bestFits(source, pool, doc, &doc.Root); len(fitting) > 0 {
				candidates = fitting
				break
			}
		}
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	err := badinput.Errorf("%s: more than one message could be the root; choose with --message: %s", l.Proto, listNames(candidates))
	return nil, withEnvelopeHint(err, source, candidates, doc)
}

func (l *loader) namedRoot(source *schema.Source, own descriptors) (protoreflect.MessageDescriptor, error) {
	name := protoreflect.FullName(strings.TrimPrefix(l.Message, "."))
	var matches descriptors
	for file := range source.Files() {
		for _, m := range messagesIn(file.Messages()) {
			if schema.IsWellKnown(m) {
				continue
			} else if m.FullName() == name {
				return m, nil
			} else if strings.HasSuffix(string(m.FullName()), "."+string(name)) && !strings.HasPrefix(file.Path(), "google/protobuf/") {
				matches = append(matches, m)
			}
		}
	}
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return nil, l.errorAt(fmt.Errorf("%s has no message %q; choose from %s", l.Proto, l.Message, listNames(own)), "message")
	default:
		return nil, l.errorAt(fmt.Errorf("%q is ambiguous in %s; choose from %s", l.Message, l.Proto, listNames(matches)), "message")
	}
}

func messagesIn(list protoreflect.MessageDescriptors) (all descriptors) {
	for i := range list.Len() {
		if m := list.Get(i); !m.IsMapEntry() {
			all = append(append(all, m), messagesIn(m.Messages())...)
		}
	}
	return all
}

// outermost keeps the top-level messages that no other holds. If all are held, as in a cycle, it keeps all.
func outermost(messages descriptors) descriptors {
	held := map[protoreflect.FullName]bool{}
	for _, m := range messages {
		for i := range m.Fields().Len() {
			f := m.Fields().Get(i)
			if f.IsMap() {
				f = f.MapValue()
			}
			if f.Message() != nil && !strings.HasPrefix(string(m.FullName())+".", string(f.Message().FullName())+".") {
				held[f.Message().FullName()] = true
			}
		}
	}
	free := slices.DeleteFunc(slices.Clone(messages), func(m protoreflect.MessageDescriptor) bool {
		return held[m.FullName()] || m.Parent() != m.ParentFile()
	})
	if len(free) == 0 {
		return messages
	}
	return free
}

func listNames(messages descriptors) string {
	names := lists.Map(messages, func(m protoreflect.MessageDescriptor) string { return string(m.FullName()) })
	return units.List(names, 40)
}

// bestFits returns the messages that the node is, or failing those, that it is an array of.
func bestFits(source *schema.Source, pool descriptors, doc *input.Document, node *input.Node) descriptors {
	fitting := func(nodes []input.Node) descriptors {
		return slices.DeleteFunc(slices.Clone(pool), func(desc protoreflect.MessageDescriptor) bool {
			trial, err := schema.New(source, desc)
			for i := 0; i < len(nodes) && err == nil; i++ {
				_, err = bind.NewSampler().Read(doc, trial.Messages[0], &nodes[i])
			}
			return err != nil
		})
	}
	if whole := fitting([]input.Node{*node}); len(whole) > 0 || node.Kind != input.Array {
		return whole
	}
	return fitting(node.First(100))
}

// isArrayOf reports whether the data is many of the message, not one.
func isArrayOf(source *schema.Source, desc protoreflect.MessageDescriptor, doc *input.Document) bool {
	trial, err := schema.New(source, desc)
	if err != nil {
		return false
	}
	m := trial.Messages[0]
	if m.Shape == schema.Wrapper && m.Fields[0].List {
		return doc.Table != nil && m.Fields[0].Message == nil
	}
	return doc.Table != nil || doc.Root.Kind == input.Array
}

// withEnvelopeHint adds a remedy where the sample would fit without the keys around it.
func withEnvelopeHint(err error, source *schema.Source, roots descriptors, doc *input.Document) error {
	if doc == nil || doc.Table != nil {
		return err
	}
	const mostKeys, mostLevels = 20, 3
	var search func(node *input.Node, path string, level int) string
	search = func(node *input.Node, path string, level int) string {
		if node.Kind != input.Object || level == mostLevels {
			return ""
		}
		for _, member := range node.First(mostKeys) {
			if member.Len() > 0 && len(bestFits(source, roots, doc, &member)) > 0 {
				return path + member.Key
			}
			if found := search(&member, path+member.Key+".", level+1); found != "" {
				return found
			}
		}
		return ""
	}
	if key := search(&doc.Root, "", 0); key != "" {
		return badinput.Errorf("%v. The sample would fit without its envelope key %q; add --unwrap %q", err, key, key)
	}
	return err
}
