// This is the bank's account route as a team would write it by hand, with one library and nothing to negotiate.
package main

import (
	"bytes"
	"encoding/json"
	"log"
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
	data, err := os.ReadFile(os.Args[2])
	check(err)
	accounts := map[string]any{}
	if os.Args[1] == "json" {
		var list plain.AccountList
		check(json.Unmarshal(data, &list))
		for _, account := range list.Accounts {
			accounts[strconv.FormatUint(account.Id, 10)] = &account
		}
		serve(reader(accounts, "application/json", func(out *bytes.Buffer, account any) error { return json.NewEncoder(out).Encode(account) }))
		return
	}
	var list pb.AccountList
	check(proto.Unmarshal(data, &list))
	for _, account := range list.Accounts {
		accounts[strconv.FormatUint(account.Id, 10)] = account
	}
	serve(reader(accounts, "application/x-protobuf", func(out *bytes.Buffer, account any) error {
		encoded, err := proto.MarshalOptions{}.MarshalAppend(out.AvailableBuffer(), account.(proto.Message))
		*out = *bytes.NewBuffer(encoded)
		return err
	}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func reader(accounts map[string]any, mediaType string, encode func(*bytes.Buffer, any) error) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /account/{id}", func(w http.ResponseWriter, r *http.Request) {
		account, found := accounts[r.PathValue("id")]
		if !found {
			http.NotFound(w, r)
			return
		}
		out := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(out)
		out.Reset()
		if err := encode(out, account); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Length", strconv.Itoa(out.Len()))
		_, _ = w.Write(out.Bytes())
	})
	return mux
}
