package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
)

type User struct {
	ID           int       `json:"id"`
	Name         string    `json:"name"`
	Created      time.Time `json:"created"`
	Account      Account   `json:"account"`
	PasswordHash string    `json:"-"`
}

// Account hides its key in the other usual way.
type Account struct {
	Number int64
	Key    string
}

func (a Account) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]int64{"number": a.Number})
}

func newUser(id int, name string) User {
	created := time.Date(2026, 3, 1, 9, 30, id, 123456000, time.UTC)
	return User{id, name, created, Account{1<<40 + int64(id), "hidden-hash"}, "hidden-hash"}
}

func writeJSON(w http.ResponseWriter, r *http.Request, status int, value any) error {
	// paste: first in the function that sends your replies
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// replace: in place of the lines that encode a JSON reply
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
	// end of replace
}

func readJSON(r *http.Request, value any) error {
	// paste: first in the function that reads your uploads
	// replace: in place of the lines that decode a JSON body
	return json.NewDecoder(r.Body).Decode(value)
	// end of replace
}

func main() {
	users := []User{newUser(1, "Zoë"), newUser(2, "R&D")}
	for id := 3; id <= 200; id++ {
		users = append(users, newUser(id, fmt.Sprintf("User %.4x", sha256.Sum256([]byte{byte(id)}))))
	}
	mux := http.NewServeMux()
	get := func(path string, status int, value func(*http.Request) any) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { _ = writeJSON(w, r, status, value(r)) })
	}
	get("/users", http.StatusOK, func(*http.Request) any { return users })
	get("/users/1", http.StatusOK, func(*http.Request) any { return users[0] })
	get("/users/0", http.StatusNotFound, func(*http.Request) any { return map[string]string{"error": "no such user"} })
	get("/me", http.StatusOK, func(r *http.Request) any { return map[string]string{"cookie": r.Header.Get("Cookie")} })
	get("/session", http.StatusOK, func(r *http.Request) any {
		return map[string]string{"token": strings.Repeat("s3cret", 500), "q": r.FormValue("q")}
	})
	mux.HandleFunc("POST /users", func(w http.ResponseWriter, r *http.Request) {
		var form struct {
			Name string `json:"name"`
		}
		if err := readJSON(r, &form); err != nil || form.Name == "" {
			_ = writeJSON(w, r, http.StatusBadRequest, map[string]string{"error": "send a name"})
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "new"})
		_ = writeJSON(w, r, http.StatusCreated, newUser(201, form.Name))
	})
	mux.HandleFunc("GET /stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: first\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})

	var handler http.Handler = mux
	// paste: inside any compression
	// replace: in place of the compression that is there
	if os.Getenv("COMPRESSES") != "" {
		handler = oldCompression(handler)
	}
	// end of replace
	// paste: outside your other middleware
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), handler))
}

var oldCompression = gzhttp.GzipHandler
