package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
)

// serve prints its address, and answers until stdin closes.
func serve(handler http.Handler) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	go func() { log.Fatal(http.Serve(listener, handler)) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
}
