package workload

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/input/infer"
	"whichwire/internal/schema"
	"whichwire/internal/schema/evolve"
	"whichwire/internal/sys/badinput"
)

// Kept is a schema that the user keeps. Data that it describes extends it, in place of being inferred afresh.
type Kept struct {
	// Proto is the path of its root file, which need not exist.
	Proto string
	// FBS tells the root message from the others. It and Lock tell the numbers of deleted fields.
	FBS  *evolve.FBS
	Lock evolve.Lock
}

// Evolution says how a kept schema has grown.
type Evolution struct {
	// Root is the kept schema's root message. An API has none.
	Root *schema.Message
	// Fields were appended to its messages, and Messages added for new endpoints.
	Fields, Messages []protoreflect.FullName
}

// readKept models the kept schema from its root. It returns nil where there is none.
func (l *loader) readKept() (*schema.Schema, error) {
	path := l.options.Kept.Proto
	content, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, input.Unreadable(path, err)
	}
	text, err := input.Text(path, content)
	if err != nil {
		return nil, err
	}
	source, err := schema.Compile(path, filepath.Base(path), text, []fs.FS{os.DirFS(filepath.Dir(path))})
	if err != nil {
		return nil, badinput.Errorf("%w, or start over with --fresh", err)
	}
	messages := messagesIn(source.File.Messages())
	if root := l.keptRoot(source, messages); root != nil {
		return schema.New(source, slices.Insert(messages, 0, root)...)
	}
	return nil, nil
}

func (l *loader) extend(kept *schema.Schema) *infer.Extension {
	l.options.Kept.Lock.Recall(l.options.Kept.FBS, kept)
	return infer.Extend(kept, l.options.Kept.Lock)
}

// keptRoot falls back on the first message, as where the user has renamed the root.
func (l *loader) keptRoot(source *schema.Source, own descriptors) protoreflect.MessageDescriptor {
	all := slices.Clone(own)
	for file := range source.Files() {
		all = append(all, messagesIn(file.Messages())...)
	}
	if at := slices.IndexFunc(all, func(m protoreflect.MessageDescriptor) bool { return schema.TableName(m) == l.options.Kept.FBS.Root }); at >= 0 {
		return all[at]
	}
	if len(own) == 0 {
		return nil
	}
	return own[0]
}

// checkNames refuses flags that would rename what the user keeps. root is empty for an API.
func (l *loader) checkNames(kept *schema.Schema, root protoreflect.Name) error {
	const remedy = "and its names stay; leave the flag out, edit the file, or start over with --fresh"
	names, pkg := l.options.Names, string(kept.Source.File.Package())
	if cmp.Or(names.Package, pkg) != pkg {
		return badinput.Errorf("--package: %s has the package %q, %s", kept.Source.Name, pkg, remedy)
	}
	if root != "" && cmp.Or(names.Root, string(root)) != string(root) {
		return badinput.Errorf("--name: the root of %s is %s, %s", kept.Source.Name, root, remedy)
	}
	return nil
}

// extendKept reads the data into the kept schema, unless they have no root field in common.
func (l *loader) extendKept(doc *input.Document) (extended bool, err error) {
	kept, err := l.readKept()
	if kept == nil {
		return false, err
	}
	extension, keptRoot := l.extend(kept), kept.Messages[0]
	record := recordIn(keptRoot)
	if record == nil || len(record.Fields) == 0 || doc.Root.Len() == 0 {
		// With no fields to go by, only data that fits is of this schema.
		if _, err := bind.Value(doc, keptRoot); err != nil {
			return false, nil
		}
	} else if !knowsRecords(extension, keptRoot, &doc.Root) {
		return false, nil
	}
	if err := l.checkNames(kept, keptRoot.Desc.Name()); err != nil {
		return true, err
	}

	// One record and an array of them are samples of the same schema.
	root, samples := keptRoot.Desc.FullName(), []input.Node{doc.Root}
	observed := keptRoot
	switch {
	case doc.Root.Kind == input.Array && keptRoot == record:
		root, samples = extension.ListOf(record), doc.Root.Items()
	case doc.Root.Kind == input.Object && record != nil && keptRoot != record && keptRoot.Fields[0].List:
		root, observed = record.Desc.FullName(), record
	}
	for i := range samples {
		if err := extension.Observe(observed, &samples[i], &infer.Samples{IsData: func(string) bool { return false }}); err != nil {
			return true, l.misfit(err)
		}
	}
	if err := l.modelExtension(extension, root, keptRoot.Desc.FullName()); err != nil {
		return true, err
	}
	l.w.Evolution.Root = l.w.Schema.Find(keptRoot.Desc.FullName())
	return true, l.misfit(l.bindSample(doc))
}

// recordIn looks through a root's lists and maps for the record that holds the root fields.
func recordIn(m *schema.Message) *schema.Message {
	for steps := 0; m != nil && m.Shape == schema.Wrapper && steps < input.MaxDepth; steps++ {
		m = m.Fields[0].Message
	}
	if m == nil || m.Shape != schema.Record {
		return nil
	}
	return m
}

func knowsRecords(extension *infer.Extension, root *schema.Message, node *input.Node) bool {
	if root.Shape == schema.Wrapper && root.Fields[0].IsMap() {
		return slices.ContainsFunc(node.Items(), func(value input.Node) bool { return knowsRecords(extension, root.Fields[0].Message, &value) })
	}
	return extension.Known(recordIn(root), node) > 0
}

// modelExtension builds the workload's schema from the named messages, of which the first is the root.
func (l *loader) modelExtension(extension *infer.Extension, names ...protoreflect.FullName) error {
	source, err := extension.Source()
	if err != nil {
		return err
	}
	var roots descriptors
	for _, name := range names {
		found, err := source.Types.FindMessageByName(name)
		if err != nil {
			return err
		}
		roots = append(roots, found.Descriptor())
	}
	l.w.Inferred, l.w.Evolution = true, &Evolution{Fields: extension.Appended}
	return l.model(source, roots[0], roots[1:]...)
}

func (l *loader) misfit(err error) error {
	if err == nil {
		return nil
	}
	return badinput.Errorf("%w. whichwire changes no type in %s, so nothing was written; --fresh starts over", err, l.options.Kept.Proto)
}

// extendKeptAPI is extendKept for an API, whose root fields are its endpoints.
func (l *loader) extendKeptAPI(parts []*part) (extended bool, err error) {
	kept, err := l.readKept()
	if kept == nil {
		return false, err
	}
	extension := l.extend(kept)
	existing := l.keptMessages(kept, extension, parts)
	// Several data files of one shape are samples of the root, as one file is.
	if p, root := parts[0], kept.Messages[0]; len(existing) == 0 && len(parts) == 1 && p.endpoint.Route == "" && recordIn(root) != nil {
		if knowsRecords(extension, root, &l.parseBody(p.samples[0].content).Root) {
			existing[p] = root
		}
	}
	if len(existing) == 0 {
		return false, nil
	}
	if err := l.checkNames(kept, ""); err != nil {
		return true, err
	}

	var names, added []protoreflect.FullName
	for _, p := range parts {
		m := existing[p]
		if m == nil {
			name := extension.Add(p.observed)
			names, added = append(names, name), append(added, name)
			continue
		}
		names = append(names, m.Desc.FullName())
		if err := l.eachBody(p, func(doc *input.Document) error { return extension.Observe(m, &doc.Root, p.observed) }); err != nil {
			return true, err
		}
		extension.Declare(m, p.observed.Declared, p.observed)
	}
	for _, m := range kept.Messages { // endpoints that this input lacks stay
		names = append(names, m.Desc.FullName())
	}
	if err := l.modelExtension(extension, names...); err != nil {
		return true, err
	}
	l.w.Evolution.Messages = added
	for i, p := range parts {
		p.message = l.w.Schema.Find(names[i])
		fits := func(doc *input.Document) error {
			_, err := bind.Value(doc, p.message)
			return err
		}
		if err := l.eachBody(p, fits); err != nil && (!p.takeAsWritten() || l.eachBody(p, fits) != nil) {
			return true, err
		}
	}
	return true, nil
}

// keptMessages finds each part's message by the mark above it. A message with no mark goes by its name,
// and where endpoints such as /user-list and /user_list share that name, by its fields.
func (l *loader) keptMessages(kept *schema.Schema, extension *infer.Extension, parts []*part) map[*part]*schema.Message {
	marked, unmarked := map[string]*schema.Message{}, map[protoreflect.Name]*schema.Message{}
	for _, m := range kept.Messages {
		if endpoint := schema.EndpointOf(m.Desc); endpoint != "" {
			marked[endpoint] = m
		} else if m.Desc.Parent() == kept.Source.File {
			unmarked[m.Desc.Name()] = m
		}
	}
	type match struct {
		*part
		message *schema.Message
		known   int
	}
	var matches []match
	existing := map[*part]*schema.Message{}
	for _, p := range parts {
		if m := marked[p.observed.Endpoint]; m != nil {
			existing[p] = m
			continue
		}
		// A schema with no marks tells namesakes apart by a number, or by having the name twice.
		for _, name := range []string{p.observed.Name, p.observed.Name + " " + p.observed.Name} {
			var namer schema.Namer
			next := func() *schema.Message { return unmarked[protoreflect.Name(namer.Take(name, "entry").Pascal)] }
			for m := next(); m != nil; m = next() {
				matches = append(matches, match{p, m, extension.Known(recordIn(m), &l.parseBody(p.samples[0].content).Root)})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.known - a.known })
	taken := map[*schema.Message]bool{}
	for _, best := range matches {
		if existing[best.part] == nil && !taken[best.message] {
			existing[best.part], taken[best.message] = best.message, true
		}
	}
	return existing
}

// bodyValue matches where bind's errors quote the data. A capture's bodies may hold secrets.
var bodyValue = regexp.MustCompile(`^body:\S+ |the (string|key) "(?:\\.|[^"\\])*"|the (number) [^,]+|; write -?[\d.]+$`)

func (l *loader) eachBody(p *part, visit func(*input.Document) error) error {
	for _, s := range p.samples {
		if err := visit(l.parseBody(s.content)); err != nil {
			cause := bodyValue.ReplaceAllStringFunc(err.Error(), func(match string) string {
				if kind, quotes := strings.CutPrefix(match, "the "); quotes {
					return "a " + strings.Fields(kind)[0]
				}
				return ""
			})
			return l.misfit(errors.New(p.payloadName() + ": " + cause))
		}
	}
	return nil
}
