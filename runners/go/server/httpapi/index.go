package httpapi

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"whichwire/runners/go/server/problem"
)

const (
	previewRecords = 3
	previewBytes   = 4000
)

var (
	//go:embed index.html
	indexSource string
	//go:embed index.js
	indexScript string

	indexPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(indexSource)) })
)

type example struct{ Operation, Method, Path, Curl string }

func (a *api) index(w http.ResponseWriter, r *http.Request) {
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	routes, paging := a.Config.Routes, a.Config.Paging
	page := fmt.Sprintf("%s?%s=0&%s=10", routes.List, url.QueryEscape(paging.Start), url.QueryEscape(paging.Limit))
	record := a.recordPath("0")
	if len(a.Config.Keys) > 0 {
		record = a.recordPath(a.Config.Keys[0])
	}
	const post = "curl -i -H 'Content-Type: application/json' --data-binary @record.json "
	var body bytes.Buffer
	err := indexPage().Execute(&body, map[string]any{
		"Name": a.Config.Name, "Formats": a.Formats, "Reads": []string{page, record},
		"Preview": a.preview(r), "Script": template.JS(indexScript),
		"Examples": []example{
			{"list", http.MethodGet, routes.List, "curl " + shellQuote(origin+page)},
			{"get", http.MethodGet, routes.Get, "curl -o record.json " + shellQuote(origin+record)},
			{"save", http.MethodPost, routes.Save, post + shellQuote(origin+routes.Save)},
			{"validate", http.MethodPost, routes.Validate, post + shellQuote(origin+routes.Validate)},
		},
	})
	if err != nil {
		sendProblem(w, problem.From(err))
		return
	}
	hash := sha256.Sum256([]byte(indexScript))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-"+
		base64.StdEncoding.EncodeToString(hash[:])+"'")
	_, _ = w.Write(body.Bytes())
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// preview shows the first records in the first format, which is JSON, or else why it can't.
func (a *api) preview(r *http.Request) string {
	out := a.Formats[0].Page
	value, err := a.List(r.Context(), out, 0, previewRecords)
	if err != nil {
		return err.Error()
	}
	data, _, err := out.Encode(nil, value)
	if err != nil {
		return err.Error()
	}
	var text bytes.Buffer
	if err := json.Indent(&text, data, "", "  "); err != nil {
		return err.Error()
	}
	if text.Len() > previewBytes {
		return strings.ToValidUTF8(text.String()[:previewBytes], "") + "\n…"
	}
	return text.String()
}
