package workload

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/input/api"
	"whichwire/internal/input/bind"
	"whichwire/internal/input/infer"
	"whichwire/internal/input/secret"
	"whichwire/internal/results"
	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

// Options are the command line's say in loading. Each overrides the workload file's key of that name.
type Options struct {
	Imports                     []string
	Message, List, Peek, Unwrap string
	// Records selects the payloads: all, single, a count, or a name from the workload file.
	Records []string
	// Direction is results.Request where the payloads are uploads. Of an API, it keeps one direction.
	Direction string
	// Endpoints and Hosts are patterns that keep a part of an API.
	Endpoints, Hosts []string
	// Routes settle which segments of a capture's paths are ids; see api.Group.
	Routes []string
	// As is AsData, or empty.
	As      string
	Reading input.Options
	// Seed is for fake data. 0 means DefaultSeed.
	Seed  uint64
	Stdin io.Reader
	// Mask replaces the data's secrets, for a command that hands the data to others.
	Mask bool
	// Calls are those made to a URL. They count as one more capture among the inputs.
	Calls []api.Call
	// KeepsCalls fills Workload.Calls, which holds every body of a capture in memory.
	KeepsCalls bool
	// Names and Kept are for a schema that is inferred in order to be written out.
	Names infer.Names
	Kept  Kept
}

// DefaultSeed makes runs repeat unless the user asks otherwise.
const DefaultSeed = 1

// loader holds what the steps of Load share.
type loader struct {
	*file
	options Options
	w       *Workload
	sampler *bind.Sampler
	masker  *secret.Masker

	// content is the one data file's, from when it is told from an API until it is parsed.
	content []byte
	// passedHosts are those that --host could have named.
	passedHosts map[string]bool
	// unwrapped is true once some body of an API has had the key to unwrap.
	unwrapped atomic.Bool
	// deltas is made when it is first needed.
	deltas *zstd.Encoder
}

func newLoader(f *file, options Options) *loader {
	f.override(options)
	w := &Workload{Name: f.Name, Adapters: f.Adapters, Service: f.Service, Scenarios: f.Scenarios, Objects: f.Objects}
	return &loader{file: f, options: options, w: w, sampler: bind.NewSampler(), masker: secret.NewMasker(), passedHosts: map[string]bool{}}
}

// Load reads an example's name, a workload file, a .proto, data, or a .proto and data. Data is one
// file, or an API: a capture, an OpenAPI document, a folder, or several of these.
func Load(inputs []string, options Options) (*Workload, error) {
	f, err := classify(inputs, options.Calls)
	if err != nil {
		return nil, err
	}
	l := newLoader(f, options)
	a, err := l.readAPI()
	switch {
	case err != nil:
		return nil, err
	case a != nil:
		return l.fromAPI(a)
	case len(options.Endpoints)+len(options.Hosts) > 0:
		return nil, badinput.Errorf("--endpoint and --host choose within an API, but %s is one payload; leave them out", f.Name)
	}
	first := l.fromProto
	if f.Proto == "" {
		first = l.fromData
	}
	if err := run(first, l.findRecords, l.fillLists, l.learn, l.choosePeeks, l.shapeService, l.cutPayloads, l.checkObjects, l.direct); err != nil {
		return nil, err
	}
	return l.w, nil
}

func run(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) seed() uint64 { return cmp.Or(l.options.Seed, DefaultSeed) }

func (f *file) override(o Options) {
	f.Imports = slices.Concat(o.Imports, f.Imports)
	f.Message, f.List, f.Peek, f.Unwrap = cmp.Or(o.Message, f.Message), cmp.Or(o.List, f.List), cmp.Or(o.Peek, f.Peek), cmp.Or(o.Unwrap, f.Unwrap)
	f.Reading = f.Reading.With(o.Reading)
}

func (l *loader) warn(code, format string, args ...any) {
	l.w.Warnings = append(l.w.Warnings, results.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

func displayName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

func (l *loader) readBytes(path string) (content []byte, err error) {
	switch {
	case path == l.Data && l.content != nil:
		return l.content, nil
	case path == "-" && l.options.Stdin != nil:
		content, err = input.ReadAll(displayName(path), l.options.Stdin)
	default:
		content, err = l.read(path)
	}
	if err != nil {
		return nil, err
	}
	return input.Unpack(displayName(path), content)
}

func (l *loader) readData(path string, reading input.Options) (*input.Document, error) {
	content, err := l.readBytes(path)
	if err != nil {
		return nil, err
	}
	l.content = nil
	return input.Parse(displayName(path), content, reading)
}

// readSample reads the main data file, without its envelope.
func (l *loader) readSample() (*input.Document, error) {
	doc, err := l.readData(l.Data, l.Reading)
	if err != nil || l.Unwrap == "" {
		return doc, err
	}
	inner := doc.Root.Find(l.Unwrap)
	if inner == nil {
		return nil, l.errorAt(fmt.Errorf("%s has no %q; name a key of its outermost object, or a dotted path", doc.Name, l.Unwrap), "unwrap")
	}
	doc.Root, l.w.Unwrap = *inner, l.Unwrap
	return doc, nil
}

func (l *loader) refuseMessage() error {
	if l.Message != "" {
		return l.errorAt(errors.New("there is no .proto to choose a message from; give one, or leave this out to infer the schema"), "message")
	}
	return nil
}

// fromData infers the schema.
func (l *loader) fromData() error {
	if err := l.refuseMessage(); err != nil {
		return err
	}
	doc, err := l.readSample()
	if err != nil {
		return err
	}
	if doc.Table != nil {
		if err := doc.InferTypes(); err != nil {
			return err
		}
	}
	if extended, err := l.extendKept(doc); extended || err != nil {
		return err
	}
	text, fields := infer.Proto(&doc.Root, l.options.Names)
	if err := schema.CheckFieldCount(doc.Name, fields); err != nil {
		return err
	}
	source, err := schema.Compile(doc.Name, "schema.proto", text, nil)
	if err != nil {
		return fmt.Errorf("the schema inferred for %s doesn't compile: %s", doc.Name, err.Error())
	}
	l.w.Inferred = true
	if err := l.model(source, source.File.Messages().Get(0)); err != nil {
		return err
	}
	if err := l.bindSample(doc); err != nil {
		return err
	}
	l.w.Suggestions = infer.Suggest(l.w.Schema, l.w.Root, l.w.Data)
	return nil
}

func (l *loader) bindSample(doc *input.Document) (err error) {
	l.w.Warnings = append(l.w.Warnings, doc.Warnings(l.isField)...)
	l.w.Data, err = l.bind(doc, l.w.Root, &doc.Root)
	return err
}

// bind is the one way by which the user's data becomes values.
func (l *loader) bind(doc *input.Document, m *schema.Message, node *input.Node) (schema.Value, error) {
	value, err := l.sampler.Read(doc, m, node)
	if err == nil && l.options.Mask {
		value = l.masker.Message(m, value)
	}
	return value, err
}

func (l *loader) learn() error {
	if l.masker.Masked > 0 {
		l.warn("secrets-masked", "values that are named or shaped like secrets (%d) are replaced by random text of the same length", l.masker.Masked)
	}
	l.w.Warnings = append(l.w.Warnings, l.sampler.Apply(l.w.Schema)...)
	l.warnOfFieldNames()
	if l.w.Synthetic {
		l.warn("synthetic", "the data is synthetic, so sizes and compression depend on how like yours it is; give a real sample for figures to act on")
	}
	if slices.ContainsFunc(l.w.Schema.Messages, (*schema.Message).IsAny) {
		l.warn("any-holds-protobuf", "the schema has an Any, which in FlatBuffers still holds Protobuf bytes")
	}
	return nil
}

func (l *loader) shapeService() error {
	s := &l.w.Service
	s.Routes = contract.Routes{
		List: cmp.Or(s.Routes.List, "/records"), Get: cmp.Or(s.Routes.Get, "/records/{id}"),
		Save: cmp.Or(s.Routes.Save, "/records"), Validate: cmp.Or(s.Routes.Validate, "/records/validate"),
	}
	s.Paging.Start, s.Paging.Limit = cmp.Or(s.Paging.Start, "start"), cmp.Or(s.Paging.Limit, "limit")
	for mediaType, name := range s.MediaTypes {
		if _, known := format.Named(name); !known {
			return l.errorAt(fmt.Errorf("%q isn't a format; choose from %s", name, strings.Join(format.Names(), ", ")), "media_types", mediaType)
		}
	}
	return l.locate(l.w.CheckService())
}

func (l *loader) checkObjects() error {
	if !slices.Contains([]string{"", results.Plain, results.Generated}, l.Objects) {
		return l.errorAt(fmt.Errorf("%q is unknown; write plain or generated", l.Objects), "objects")
	}
	return nil
}

// direct turns the payloads into uploads, where the user says that they are.
func (l *loader) direct() error {
	for i, p := range l.w.Payloads {
		if l.options.Direction == results.Request {
			p.Direction = results.Request
			l.w.Payloads[i] = l.w.Serve(p)
		}
	}
	return nil
}
