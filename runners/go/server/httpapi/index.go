package httpapi

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"whichwire/runners/go/server/contract"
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

// read is a path that the page offers to fetch.
type read struct{ Path, Label string }

const curlJSON = "curl -i -H 'Content-Type: application/json' "

// recordExamples shows the four operations.
func (a *api) recordExamples(origin string) ([]example, []read) {
	routes, paging := a.Config.Routes, a.Config.Paging
	page := fmt.Sprintf("%s?%s=0&%s=10", routes.List, url.QueryEscape(paging.Start), url.QueryEscape(paging.Limit))
	record := a.recordPath("0")
	if len(a.Config.Keys) > 0 {
		record = a.recordPath(a.Config.Keys[0])
	}
	const post = curlJSON + "--data-binary @record.json "
	return []example{
		{"list", http.MethodGet, routes.List, "curl " + shellQuote(origin+page)},
		{"get", http.MethodGet, routes.Get, "curl -o record.json " + shellQuote(origin+record)},
		{"save", http.MethodPost, routes.Save, post + shellQuote(origin+routes.Save)},
		{"validate", http.MethodPost, routes.Validate, post + shellQuote(origin+routes.Validate)},
	}, []read{{Path: page}, {Path: record}}
}

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

// endpointExamples shows the user's own routes. Their replies rotate, so the page fetches a fixed sample.
func (a *api) endpointExamples(origin string) (examples []example, reads []read) {
	for _, route := range ownRoutes(a.Config.Payloads) {
		for _, e := range route.endpoints {
			curl := "curl "
			if e.request != none {
				curl = curlJSON + "--data-binary @body.json "
			}
			if route.method != http.MethodGet {
				curl += "-X " + shellQuote(route.method) + " "
			}
			examples = append(examples, example{e.operation, route.method, route.path, curl + shellQuote(origin+pathParameter.ReplaceAllString(route.path, "1"))})
			if e.reply != none {
				name := strings.TrimSpace(route.method + " " + route.path + " " + e.operation)
				reads = append(reads, read{fmt.Sprintf("%s/%d/0", contract.PayloadsPath, e.reply), "The first sample of " + name})
			}
		}
	}
	return examples, reads
}

// grpcAddress is empty where the service doesn't know the port.
func (a *api) grpcAddress(r *http.Request) string {
	host, port, _ := net.SplitHostPort(a.Config.GRPC.Public)
	if port == "0" {
		return ""
	}
	if net.ParseIP(host).IsUnspecified() {
		host = (&url.URL{Host: r.Host}).Hostname()
	}
	return net.JoinHostPort(host, port)
}

func (a *api) index(w http.ResponseWriter, r *http.Request) {
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	examples, reads := a.recordExamples(origin)
	if own, ownReads := a.endpointExamples(origin); len(own) > 0 {
		examples, reads = own, append(ownReads, reads...)
	}
	page := map[string]any{
		"Name": a.Config.Name, "Formats": a.Formats, "Examples": examples, "Reads": reads,
		"Preview": a.preview(r), "Proto": a.Config.Proto, "Script": template.JS(indexScript),
	}
	if a.Config.GRPC != nil {
		page["GRPC"], page["Methods"] = a.grpcAddress(r), slices.Sorted(maps.Values(a.Config.GRPC.Methods))
	}
	var body bytes.Buffer
	err := indexPage().Execute(&body, page)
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
