package steptest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type user struct {
	ID      int    `json:"id"`
	Name    string `json:"name"`
	Created string `json:"created"`
}

// Upstream starts a test app that compresses nothing and sends no ETag, and returns its URL.
func Upstream(t testing.TB) string {
	const created = "2026-03-01T09:30:00.123456Z"
	users := []user{{1, "Zoë", created}}
	for id := 2; id <= 60; id++ {
		users = append(users, user{id, fmt.Sprint("User ", id*7919), created})
	}
	send := func(w http.ResponseWriter, status int, value any) {
		body, _ := json.Marshal(value)
		w.Header().Set("Content-Type", jsonType)
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
	mux := http.NewServeMux()
	get := func(path string, status int, value func(*http.Request) any) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { send(w, status, value(r)) })
	}
	get("/users", http.StatusOK, func(*http.Request) any { return users })
	get("/users/1", http.StatusOK, func(*http.Request) any { return users[0] })
	get("/users/0", http.StatusNotFound, func(*http.Request) any { return map[string]string{"error": "no such user"} })
	get("/me", http.StatusOK, func(r *http.Request) any { return map[string]string{"cookie": r.Header.Get("Cookie")} })
	get("/session", http.StatusOK, func(r *http.Request) any {
		return map[string]string{"token": strings.Repeat("s3cret", 500), "q": r.FormValue("q")}
	})
	mux.HandleFunc("POST /users", func(w http.ResponseWriter, r *http.Request) {
		added := user{ID: 61, Created: created}
		if err := json.NewDecoder(r.Body).Decode(&added); err != nil {
			send(w, http.StatusBadRequest, map[string]string{"error": err.Error()})
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "new"})
		send(w, http.StatusCreated, added)
	})
	mux.HandleFunc("GET /stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: first\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections() // a proxy may still hold the stream
		server.Close()
	})
	return server.URL
}
