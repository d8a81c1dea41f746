// This is the documents save as a team would write it by hand, with one library and nothing to negotiate.
package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strconv"
	"sync"

	"google.golang.org/protobuf/proto"

	"whichwire/generated/pb"
	"whichwire/generated/plain"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func main() {
	if os.Args[1] == "json" {
		serve(saver(json.Unmarshal, func(d *plain.Document) bool {
			return d.Department != nil && d.Delivery != nil && d.Delivery.Address != nil &&
				valid(d.Department.Code, d.Delivery.Company, d.Delivery.Address.Code, d.Delivery.Address.Country, d.Delivery.Address.Street)
		}))
		return
	}
	serve(saver(func(data []byte, into any) error { return proto.Unmarshal(data, into.(proto.Message)) }, func(d *pb.Document) bool {
		address := d.GetDelivery().GetAddress()
		return valid(d.GetDepartment().GetCode(), d.GetDelivery().GetCompany(), address.GetCode(), address.GetCountry(), address.GetStreet())
	}))
}

func valid(department, company, code, country, street string) bool {
	return department != "" && len(department) <= 100 && company != "" && code != "" && country != "" && street != ""
}

func saver[Document any](unmarshal func([]byte, any) error, valid func(*Document) bool) http.Handler {
	var mu sync.Mutex
	var documents []*Document
	mux := http.NewServeMux()
	mux.HandleFunc("POST /report", func(w http.ResponseWriter, r *http.Request) {
		body := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(body)
		body.Reset()
		document := new(Document)
		if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, 8<<20)); err != nil || unmarshal(body.Bytes(), document) != nil {
			http.Error(w, "malformed", http.StatusBadRequest)
			return
		}
		if !valid(document) {
			http.Error(w, "invalid", http.StatusUnprocessableEntity)
			return
		}
		mu.Lock()
		position := len(documents)
		documents = append(documents, document)
		mu.Unlock()
		w.Header().Set("Location", "/records/"+strconv.Itoa(position))
		w.WriteHeader(http.StatusCreated)
	})
	return mux
}
