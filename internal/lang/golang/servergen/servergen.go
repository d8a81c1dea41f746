// Package servergen generates the Go server's package main: the binding.Workload of one workload, and
// the choice of router, store and transports. What isn't chosen isn't compiled.
package servergen

import (
	"slices"
	"strconv"

	"whichwire/internal/lang/golang/codegen"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

const service = "whichwire/runners/go/server"

// GinRouter is the one router besides net/http's.
const GinRouter = "gin"

var openers = map[string]struct{ importPath, function string }{
	contract.MemoryStore:  {"/store", "OpenMemory"},
	contract.FileStore:    {"/store/boltstore", "Open"},
	contract.MongoDBStore: {"/store/mongostore", "Open"},
}

// WithMethods returns a workload whose messages include those of every gRPC method.
func WithMethods(w *workload.Workload, methods []workload.Method) *workload.Workload {
	wider, types := *w, *w.Schema
	wider.Schema, wider.Extra, types.Messages = &types, slices.Clone(w.Extra), slices.Clone(types.Messages)
	for _, method := range methods {
		for _, m := range []*schema.Message{method.Request, method.Reply} {
			if wider.Extra = append(wider.Extra, m); !slices.Contains(types.Messages, m) {
				types.Messages = append(types.Messages, m)
			}
		}
	}
	return &wider
}

// writer writes one file of package main.
type writer struct {
	*codegen.Model
	*codegen.File
	// variables counts the local names in use, so that nested blocks never shadow one another.
	variables int
}

func newWriter(m *codegen.Model) *writer {
	w := &writer{Model: m, File: codegen.NewFile("main")}
	for _, path := range []string{"strconv", "unsafe", service, service + "/binding", service + "/inspect", service + "/rules", service + "/httpapi"} {
		w.Import(path)
	}
	return w
}

// Generate returns package main. methods is empty where gRPC is off.
func Generate(m *codegen.Model, methods []workload.Method, options runner.ServerOptions) (runner.Files, error) {
	forms := formsOf(m)
	writers := map[string]*writer{"main.go": newWriter(m)}
	writers["main.go"].main(forms, methods, options)
	for _, f := range forms {
		w := newWriter(m)
		if err := w.access(f); err != nil {
			return nil, err
		}
		writers["access_"+f.name()+".go"] = w
	}
	files := runner.Files{}
	for name, w := range writers {
		var err error
		if files[name], err = w.Bytes(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (w *writer) main(forms []form, methods []workload.Method, options runner.ServerOptions) {
	router, opener := "httpapi.ServeMux", openers[contract.StoreKind(options.Store)]
	if options.Router == GinRouter {
		router = w.Import(service+"/httpapi/ginrouter") + ".Mount"
	}
	w.P("func main() {\nserver.Main(server.Parts{\nWorkload: workload,\nLibraries: libraries,")
	w.P("Listing: %s.Describe(libraries, model.Messages),", w.Import("whichwire/runners/go/harness"))
	w.P("Router: %s,\nStore: %s.%s,", router, w.Import(service+opener.importPath), opener.function)
	if len(methods) > 0 {
		w.P("GRPC: %s.New,", w.Import(service+"/grpcapi"))
	}
	w.P("})\n}\n")

	w.P("var workload = binding.Workload{\nMessages: model.Messages,\nRoot: %s,\nRecord: %s,", w.message(w.Workload.Root), w.message(w.Workload.Record))
	if len(w.Workload.List) > 0 {
		w.split()
		w.page()
	}
	if key := w.Workload.KeyField; key != nil {
		w.P("KeyField: %q,", key.Key)
	}
	for _, f := range forms {
		w.P("%s: access%[1]s,", f.name())
	}
	w.P("Methods: map[string]binding.Method{")
	for _, method := range methods {
		w.method(forms, method)
	}
	w.P("},\n}")
}

// message returns the expression for a whole message's codec.Message.
func (w *writer) message(m *schema.Message) string {
	return "model.Messages[" + strconv.Itoa(slices.Index(w.Workload.Messages(), m)) + "]"
}

func (w *writer) split() {
	message, path := w.Workload.Root, w.Workload.List
	w.P("Split: func(root any) (records []any) {\nv := root.(*%s)", w.Type(message))
	v := "*v"
	for _, f := range path[:len(path)-1] {
		v, message = w.Select(message, f, v), f.Message
		w.P("if %s == nil {\nreturn nil\n}", v)
		v = "*" + v
	}
	w.P("list := %s", w.Select(message, path.Last(), v))
	w.P("for i := range list {\nrecords = append(records, &list[i])\n}\nreturn records\n},")
}

func (w *writer) page() {
	message, path := w.Workload.Root, w.Workload.List
	w.P("Page: func(root any, records []any) any {\nv := binding.Copy(root.(*%s))", w.Type(message))
	v := "*v"
	for _, f := range path[:len(path)-1] {
		v, message = w.Select(message, f, v), f.Message
		w.P("%s = binding.Copy(%[1]s)", v)
		v = "*" + v
	}
	w.P("list := make(%s, len(records))", w.FieldType(path.Last()))
	w.P("for i, record := range records {\nlist[i] = *record.(*%s)\n}", w.Type(w.Workload.Record))
	if !codegen.KeepsEmpty(message, path.Last()) {
		w.P("if len(list) == 0 {\nlist = nil\n}")
	}
	w.P("%s = list\nreturn v\n},", w.Select(message, path.Last(), v))
}
