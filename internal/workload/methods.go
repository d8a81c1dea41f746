package workload

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/schema"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/runners/go/server/contract"
)

// Method is the gRPC method of one operation.
type Method struct {
	Operation string
	// Name is /package.Service/Method.
	Name           string
	Request, Reply *schema.Message
	// Start and Limit are the paging fields of a list's request, and Key is that of a get's. Start and
	// Limit may be nil.
	Start, Limit, Key *schema.Field
	// Body leads from the request of a save or a validate to its record. It is empty where the request is the record.
	Body schema.Path
	// Echo is true where the reply holds the record, at the end of Result. Otherwise KeyReply, if it
	// isn't nil, is the reply's field that takes a saved record's key.
	Echo     bool
	Result   schema.Path
	KeyReply *schema.Field

	Desc protoreflect.MethodDescriptor
}

// Methods returns the method of each operation: the .proto's own where the workload maps one, and
// otherwise one of a derived service, whose small request and reply types aren't part of w.Schema.
func (w *Workload) Methods() ([]Method, error) {
	derived, err := w.deriveService()
	if err != nil {
		return nil, err
	}
	var methods []Method
	for _, mapping := range w.Service.GRPC.mappings() {
		desc := derived.service.Methods().ByName(protoreflect.Name(derivedName(mapping.operation)))
		if mapping.method != "" {
			if desc, err = w.Service.GRPC.find(w.Schema.Source, mapping); err != nil {
				return nil, err
			}
		}
		method := Method{
			Operation: mapping.operation,
			Name:      "/" + string(desc.Parent().FullName()) + "/" + string(desc.Name()),
			Request:   derived.find(w, desc.Input()),
			Reply:     derived.find(w, desc.Output()),
			Desc:      desc,
		}
		if method.Request == nil || method.Reply == nil {
			return nil, badinput.Errorf("grpc.%s: the schema lacks the types of %s", mapping.operation, desc.Name())
		}
		if slices.ContainsFunc(methods, func(m Method) bool { return m.Name == method.Name }) {
			return nil, badinput.Errorf("grpc.%s: %s already serves another operation; give each its own method", mapping.operation, desc.Name())
		}
		if err := w.bindMethod(&method); err != nil {
			return nil, err
		}
		methods = append(methods, method)
	}
	return methods, nil
}

type mapping struct{ operation, method string }

func (g GRPC) mappings() []mapping {
	return []mapping{{contract.List, g.List}, {contract.Get, g.Get}, {contract.Save, g.Save}, {contract.Validate, g.Validate}}
}

func (g GRPC) find(source *schema.Source, m mapping) (protoreflect.MethodDescriptor, error) {
	var names []string
	services := source.File.Services()
	for i := range services.Len() {
		service := services.Get(i)
		if g.Service != string(service.FullName()) && g.Service != string(service.Name()) {
			names = append(names, string(service.FullName()))
			continue
		}
		method := service.Methods().ByName(protoreflect.Name(m.method))
		if method == nil {
			return nil, badinput.Errorf("grpc.%s: %s has no method %q; name one of its methods", m.operation, service.Name(), m.method)
		}
		if method.IsStreamingClient() || method.IsStreamingServer() {
			return nil, badinput.Errorf("grpc.%s: %s streams; name a unary method", m.operation, m.method)
		}
		return method, nil
	}
	return nil, badinput.Errorf("grpc.service: the .proto has no service %q; it has [%s]", g.Service, strings.Join(names, ", "))
}

// bindMethod finds the fields through which an operation speaks.
func (w *Workload) bindMethod(m *Method) error {
	lacks := func(message *schema.Message, what string) error {
		return badinput.Errorf("grpc.%s: %s %s; map another method, or none", m.Operation, message.Desc.Name(), what)
	}
	record := string(w.Record.Desc.Name())
	if m.Operation != contract.List {
		m.Result, m.Echo = pathTo(m.Reply, w.Record)
	}
	switch m.Operation {
	case contract.List:
		m.Start = fieldNamed(m.Request, isInteger, w.Service.Paging.Start, "start", "offset", "skip")
		m.Limit = fieldNamed(m.Request, isInteger, w.Service.Paging.Limit, "limit", "page_size", "count")
		if m.Reply != w.Root {
			return lacks(m.Reply, "isn't the workload's message, "+string(w.Root.Desc.Name()))
		}
	case contract.Get:
		isKey := func(f *schema.Field) bool { return isInteger(f) || isString(f) }
		if m.Key = fieldNamed(m.Request, isKey, "id", "key"); m.Key == nil {
			m.Key = firstField(m.Request, isKey)
		}
		if m.Key == nil {
			return lacks(m.Request, "has no string or integer field for the key")
		}
		if !m.Echo {
			return lacks(m.Reply, "neither is nor holds a "+record)
		}
	default:
		var found bool
		if m.Body, found = pathTo(m.Request, w.Record); !found {
			return lacks(m.Request, "neither is nor holds a "+record)
		}
		if !m.Echo {
			m.KeyReply = firstField(m.Reply, isString)
		}
	}
	return nil
}

func pathTo(from, record *schema.Message) (schema.Path, bool) {
	if from == record {
		return nil, true
	}
	if f := firstField(from, func(f *schema.Field) bool { return f.Message == record }); f != nil {
		return schema.Path{f}, true
	}
	return nil, false
}

func isInteger(f *schema.Field) bool { return schema.IsSigned(f.Kind) || schema.IsUnsigned(f.Kind) }
func isString(f *schema.Field) bool  { return f.Kind == protoreflect.StringKind }

func firstField(m *schema.Message, fits func(*schema.Field) bool) *schema.Field {
	if m.Shape != schema.Record {
		return nil
	}
	field, _ := lists.First(m.Fields, func(f *schema.Field) bool { return f.Singular() && f.Oneof == nil && fits(f) })
	return field
}

func fieldNamed(m *schema.Message, fits func(*schema.Field) bool, names ...string) *schema.Field {
	for _, name := range names {
		if f := firstField(m, func(f *schema.Field) bool { return fits(f) && (f.Key == name || string(f.Desc.Name()) == name) }); f != nil {
			return f
		}
	}
	return nil
}
