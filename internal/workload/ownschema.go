package workload

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input/api"
	"whichwire/internal/schema"
)

// findMessages gives each part the message of the user's .proto that its typical sample fits.
func (l *loader) findMessages(parts []*part, a *api.API) error {
	source, err := l.readProto()
	if err != nil {
		return err
	}
	pool := messagesIn(source.File.Messages())
	if l.Message != "" {
		named, err := l.namedRoot(source, pool)
		if err != nil {
			return err
		}
		pool = descriptors{named}
	}
	extended := source
	names := map[*part]protoreflect.FullName{}
	lists := map[protoreflect.FullName]protoreflect.FullName{}
	for _, p := range parts {
		doc := l.parseBody(p.picked[0].content)
		fitting := bestFits(source, pool, doc, &doc.Root)
		if len(fitting) == 0 && p.takeAsWritten() {
			doc = l.parseBody(p.picked[0].content)
			fitting = bestFits(source, pool, doc, &doc.Root)
		}
		if len(fitting) == 0 {
			a.Fail(p.payloadName(), "no message of "+l.Proto+" fits it; save a body as a file, and measure that with --message to see why")
			continue
		}
		root := closest(fitting, p)
		if names[p] = root.FullName(); !isArrayOf(source, root, doc) {
			continue
		}
		if lists[root.FullName()] == "" {
			var list protoreflect.MessageDescriptor
			if extended, list, err = l.wrapInList(extended, root); err != nil {
				return err
			}
			lists[root.FullName()] = list.FullName()
		}
		names[p] = lists[root.FullName()]
	}
	return l.modelParts(extended, parts, names)
}

// closest prefers the message that whichwire itself wrote for the part, and then the one with the fewest
// fields to spare.
func closest(fitting descriptors, p *part) protoreflect.MessageDescriptor {
	var names schema.Namer
	own := protoreflect.Name(names.Take(p.observed.Name, "entry").Pascal)
	isMarked := func(m protoreflect.MessageDescriptor) bool { return schema.EndpointOf(m) == p.payloadName() }
	isNamed := func(m protoreflect.MessageDescriptor) bool { return m.Name() == own }
	for _, isOwn := range []func(protoreflect.MessageDescriptor) bool{isMarked, isNamed} {
		if at := slices.IndexFunc(fitting, isOwn); at >= 0 {
			return fitting[at]
		}
	}
	return slices.MinFunc(fitting, func(a, b protoreflect.MessageDescriptor) int { return a.Fields().Len() - b.Fields().Len() })
}
