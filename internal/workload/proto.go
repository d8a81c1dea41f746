package workload

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/input/fake"
	"whichwire/internal/input/infer"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
)

func (l *loader) readProto() (*schema.Source, error) {
	content, err := l.read(l.Proto)
	if err != nil {
		return nil, err
	}
	text, err := input.Text(l.Proto, content)
	if err != nil {
		return nil, err
	}
	return l.compile(text)
}

// fromProto compiles the user's schema, and reads their data or makes some.
func (l *loader) fromProto() error {
	source, err := l.readProto()
	if err != nil {
		return err
	}
	var doc *input.Document
	if l.Data != "" {
		if doc, err = l.readSample(); err != nil {
			return err
		}
	}
	root, err := l.chooseRoot(source, doc)
	if err != nil {
		return err
	}
	if doc == nil && l.Records > 0 || doc != nil && isArrayOf(source, root, doc) {
		if source, root, err = l.wrapInList(source, root); err != nil {
			return err
		}
	}
	if err := l.model(source, root); err != nil {
		return err
	}
	if doc == nil {
		return l.invent()
	}
	if doc.Table != nil {
		if err := doc.UseColumns(columns(l.w.Root.Fields[0].Message)); err != nil {
			return err
		}
	}
	if err := l.bindSample(doc); err != nil {
		return withEnvelopeHint(err, source, []protoreflect.MessageDescriptor{root}, doc)
	}
	return nil
}

// compile looks for imports in the -I folders, then beside the file.
func (l *loader) compile(text string) (*schema.Source, error) {
	importPath := ""
	var dirs []fs.FS
	for _, dir := range append(slices.Clone(l.Imports), filepath.Dir(l.Proto)) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, badinput.Errorf("-I %s: no such folder; name the folder that import paths start from", dir)
		}
		dirs = append(dirs, os.DirFS(dir))
		absoluteDir, _ := filepath.Abs(dir)
		absoluteFile, _ := filepath.Abs(l.Proto)
		if inside, err := filepath.Rel(absoluteDir, absoluteFile); importPath == "" && err == nil && filepath.IsLocal(inside) {
			importPath = filepath.ToSlash(inside)
		}
	}
	return schema.Compile(l.Proto, importPath, text, dirs)
}

// wrapInList adds the message that a top-level array stands for, with the array as its field 1.
func (l *loader) wrapInList(source *schema.Source, element protoreflect.MessageDescriptor) (*schema.Source, protoreflect.MessageDescriptor, error) {
	name := element.Name() + "List"
	for n := 2; declares(source, source.File.Package().Append(name)); n++ {
		name = element.Name() + "List" + protoreflect.Name(strconv.Itoa(n))
	}
	text := source.Text + fmt.Sprintf("\n// %s\nmessage %s {\n  repeated .%s items = 1;\n}\n", schema.WrapperDirective, name, element.FullName())
	wrapped, err := l.compile(text)
	if err != nil { // the element's file may be imported only indirectly
		wrapped, err = l.compile(text + "import " + schema.QuoteProto(element.ParentFile().Path()) + ";\n")
	}
	if err != nil {
		return nil, nil, err
	}
	return wrapped, wrapped.File.Messages().ByName(name), nil
}

func declares(source *schema.Source, name protoreflect.FullName) bool {
	_, isMessage := source.Types.FindMessageByName(name)
	_, isEnum := source.Types.FindEnumByName(name)
	return isMessage == nil || isEnum == nil
}

// model builds the schema from the root and the other messages that travel whole.
func (l *loader) model(source *schema.Source, root protoreflect.MessageDescriptor, others ...protoreflect.MessageDescriptor) (err error) {
	extra := slices.Concat(others, l.grpcMessages(source))
	roots := append([]protoreflect.MessageDescriptor{root}, extra...)
	if item := source.File.Messages().ByName(infer.Item); item != nil && root.Name() == infer.Root && source.File.Package() == infer.Package {
		roots = append(roots, item)
	}
	if l.w.Schema, err = schema.New(source, roots...); err != nil {
		return err
	}
	l.w.Root = l.w.Schema.Find(root.FullName())
	for _, desc := range extra {
		l.w.Extra = append(l.w.Extra, l.w.Schema.Find(desc.FullName()))
	}
	return nil
}

// grpcMessages returns the request and reply types of the mapped methods. CheckService reports what
// isn't found.
func (l *loader) grpcMessages(source *schema.Source) (messages []protoreflect.MessageDescriptor) {
	mapping := l.Service.GRPC
	for file := range source.Files() {
		service := file.Services().ByName(protoreflect.FullName(mapping.Service).Name())
		for _, name := range []string{mapping.List, mapping.Get, mapping.Save, mapping.Validate} {
			if service != nil && service.Methods().ByName(protoreflect.Name(name)) != nil {
				method := service.Methods().ByName(protoreflect.Name(name))
				messages = append(messages, method.Input(), method.Output())
			}
		}
	}
	return messages
}

func columns(m *schema.Message) []input.Column {
	var columns []input.Column
	for _, f := range m.Fields {
		kind := f.Kind
		if f.Unboxed() != nil {
			kind = f.Unboxed().Kind
		}
		columns = append(columns, input.Column{
			Key: f.Key, Names: []string{f.Key, string(f.Desc.Name())},
			Numeric: schema.IsFloat(kind) || schema.IsSigned(kind) || schema.IsUnsigned(kind),
		})
	}
	return columns
}

// pageLength is the length of a fake list that is all there is to its message.
const pageLength = 100

func (l *loader) invent() (err error) {
	hints := fake.Hints{}
	for _, name := range slices.Sorted(maps.Keys(l.Fake)) {
		if err := hints.Resolve(l.w.Schema, name, l.Fake[name]); err != nil {
			return l.errorAt(err, "fake", name)
		}
	}
	if l.w.List, err = l.givenList(); err != nil {
		return err
	}
	generate := func() error {
		if l.w.Data, err = fake.Message(l.w.Root, hints, l.seed()); err != nil {
			return badinput.Errorf("%s: %v", l.Proto, err)
		}
		return nil
	}
	l.w.Synthetic = true
	if err := generate(); err != nil {
		return err
	}
	if len(l.w.List) == 0 {
		l.w.List = heaviestList(l.w.Root, l.w.Data)
	}
	if len(l.w.List) == 0 {
		return nil
	}
	// Unless a hint fixes it, the list is made long enough for every payload, from distinct records.
	list := l.w.List.Last()
	hint, length := hints[list], max(l.Records, l.mostRecordsAsked())
	if l.Records == 0 && isPage(l.w.Root, list) {
		length = max(length, pageLength)
	}
	if hint.Length != nil || hint.Lengths != nil || length == 0 {
		return nil
	}
	if length > fake.MaxLength {
		return l.errorAt(errors.New("at most "+strconv.Itoa(fake.MaxLength)+" records are made; ask for fewer"), "records")
	}
	hint.Length = &fake.Range{Low: length, High: length}
	hints[list] = hint
	return generate()
}

// isPage tells a page of records from a record that happens to have a list.
func isPage(root *schema.Message, list *schema.Field) bool {
	name := strings.ToLower(string(root.Desc.Name()))
	paged := slices.ContainsFunc([]string{"list", "page", "response", "reply"}, func(word string) bool { return strings.Contains(name, word) })
	return list.Message != root && (len(root.Fields) == 1 || paged)
}
