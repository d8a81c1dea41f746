package server

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"whichwire/internal/format"
	"whichwire/internal/schema"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Call is what a gRPC client needs to run one operation. Encode a request, and decode a reply, with
// the reference codec of the format in use.
type Call struct {
	// Method is /package.Service/Method.
	Method string
	// Request is nil for the get of a served payload, and Reply for an accept. Such a message has no bytes
	// in any format.
	Request, Reply *schema.Message
	// Requests are to be sent in rotation. A read has one for each of the payload's Values, and a save
	// or a validate one for each of the workload's records.
	Requests []schema.Value
	// Metadata, where it isn't nil, holds the metadata of each of Requests.
	Metadata []map[string]string
	// Result leads from the reply of a read to the payload's value. It is empty where they are the same.
	Result schema.Path
}

// GRPCSubtype returns the content subtype that selects a format: application/grpc+SUBTYPE.
func GRPCSubtype(name string) string {
	if name == format.Protobuf {
		return "proto"
	}
	return name
}

// GRPCCall describes an operation. For a read, operation must be payload.Operation; a save and a
// validate ignore the payload.
func GRPCCall(w *workload.Workload, operation string, payload workload.Payload) (Call, error) {
	if call, served := servedCall(w, payload); served && operation == payload.Operation {
		return call, nil
	}
	methods, err := w.Methods()
	if err != nil {
		return Call{}, err
	}
	for _, m := range methods {
		if m.Operation == operation {
			requests, err := requestsFor(w, m, payload)
			return Call{Method: m.Name, Request: m.Request, Reply: m.Reply, Requests: requests, Result: m.Result}, err
		}
	}
	return Call{}, fmt.Errorf("there is no operation %q", operation)
}

// servedCall describes the method of contract.PayloadsService that carries a payload, if one does.
func servedCall(w *workload.Workload, payload workload.Payload) (call Call, served bool) {
	position := slices.IndexFunc(w.Served, func(p workload.Payload) bool { return slices.Contains(payload.Paths, p.Paths[0]) })
	if position < 0 {
		return call, false
	}
	if payload.Operation == contract.Accept {
		return Call{Method: contract.PayloadsService + "Accept" + strconv.Itoa(position), Request: payload.Message, Requests: payload.Values}, true
	}
	call = Call{Method: contract.PayloadsService + "Get" + strconv.Itoa(position), Reply: payload.Message}
	for sample := range payload.Values {
		call.Requests = append(call.Requests, schema.Value{})
		call.Metadata = append(call.Metadata, map[string]string{contract.SampleMetadata: strconv.Itoa(sample)})
	}
	return call, true
}

// Bodies returns Requests in a format.
func (c Call) Bodies(f format.Format) ([][]byte, error) {
	if c.Request == nil {
		return make([][]byte, len(c.Requests)), nil
	}
	return f.EncodeAll(c.Request, c.Requests)
}

func requestsFor(w *workload.Workload, m workload.Method, payload workload.Payload) ([]schema.Value, error) {
	blank := schema.Items(make([]schema.Value, len(m.Request.Fields)))
	var requests []schema.Value
	switch m.Operation {
	case contract.List:
		switch {
		case payload.Records == 0 && m.Start != nil:
			// A limit of 0 may read as no limit, but a page past the end is always empty.
			blank = blank.With(m.Request, m.Start, schema.Int(math.MaxInt32))
		case payload.Records > 0 && m.Limit != nil:
			blank = blank.With(m.Request, m.Limit, schema.Int(int64(payload.Records)))
		case payload.Records != len(w.Records):
			return nil, fmt.Errorf("%s has no paging fields, so it can't return %d records", m.Name, payload.Records)
		}
		requests = append(requests, blank)
	case contract.Get:
		for _, key := range payload.Keys {
			value, err := keyValue(m.Key, key)
			if err != nil {
				return nil, fmt.Errorf("%s takes a number, and a record's key isn't one", m.Name)
			}
			requests = append(requests, blank.With(m.Request, m.Key, value))
		}
	default:
		for _, record := range w.Records {
			requests = append(requests, m.Body.Replace(m.Request, blank, record))
		}
	}
	return requests, nil
}

func keyValue(f *schema.Field, key string) (schema.Value, error) {
	switch {
	case schema.IsSigned(f.Kind):
		n, err := strconv.ParseInt(key, 10, 64)
		return schema.Int(n), err
	case schema.IsUnsigned(f.Kind):
		n, err := strconv.ParseUint(key, 10, 64)
		return schema.Uint(n), err
	default:
		return schema.Text(key), nil
	}
}

func grpcConfig(w *workload.Workload, listen string) (*contract.GRPC, error) {
	methods, err := w.Methods()
	if err != nil {
		return nil, err
	}
	config := &contract.GRPC{Listen: listen, Methods: map[string]string{}}
	var set descriptorpb.FileDescriptorSet
	added := map[string]bool{}
	var add func(file protoreflect.FileDescriptor)
	add = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			add(file.Imports().Get(i).FileDescriptor)
		}
		set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
	}
	for _, m := range methods {
		config.Methods[m.Operation] = m.Name
		add(m.Desc.ParentFile())
	}
	config.Descriptors, err = proto.Marshal(&set)
	return config, err
}
