package server

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	_ "embed"
	"encoding/base64"
	"encoding/pem"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"whichwire/internal/format"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.js
	pageScript string
)

// loopbackOrigins is written so that every server's regular expressions read it alike.
const loopbackOrigins = `^https?://(([a-z0-9-]+\.)*localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?$`

// page is what a browser is shown of a running service. The host writes it, so that every language's
// server has the same one.
type page struct {
	Info
	Name    string
	IsAPI   bool
	Entries []pageEntry
	Methods []string
	Formats []contract.Format
	// FirstRead is the path that the table of formats starts with.
	FirstRead, Preview string
	Files              []pageFile
	Script             template.JS
	ScriptHash         string
}

type pageEntry struct {
	Route
	Command string
}

type pageFile struct{ Path, Text string }

// Base is the name to save it as.
func (f pageFile) Base() string { return path.Base(f.Path) }

// Link holds the whole file, so that saving it needs no route.
func (f pageFile) Link() template.URL {
	return template.URL("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(f.Text)))
}

// writePage fills in the file that the config promised, and saves the certificate beside it.
func (p *Process) writePage(w *workload.Workload, config *contract.Config) error {
	if p.Certificate != "" {
		p.CertificateFile = filepath.Join(filepath.Dir(config.Browser.Page), "certificate.pem")
		if err := os.WriteFile(p.CertificateFile, []byte(p.Certificate), 0o600); err != nil {
			return err
		}
	}
	if !slices.Contains(p.Features, contract.FeatureBrowser) {
		return nil
	}
	p.PageURL = p.URL + contract.PagePath
	var text bytes.Buffer
	if err := template.Must(template.New("").Parse(pageSource)).Execute(&text, newPage(w, p.Info, config)); err != nil {
		return err
	}
	return os.WriteFile(config.Browser.Page, text.Bytes(), 0o600)
}

func newPage(w *workload.Workload, info Info, config *contract.Config) page {
	hash := sha256.Sum256([]byte(pageScript))
	p := page{
		Info: info, Name: w.Name, IsAPI: len(w.Endpoints) > 0, Preview: preview(w),
		Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, route := range info.Routes(w) {
		p.Entries = append(p.Entries, pageEntry{route, info.command(route)})
		if p.FirstRead == "" && route.Reply != nil {
			p.FirstRead = route.Reply.Path
		}
	}
	p.Formats = slices.DeleteFunc(slices.Clone(config.Formats), func(f contract.Format) bool { return info.Chosen[f.Name] == "" || len(f.MediaTypes) == 0 })
	if config.GRPC != nil {
		p.Methods = slices.Sorted(maps.Values(config.GRPC.Methods))
	}
	source := w.Schema.Source
	p.Files = []pageFile{{source.File.Path(), source.Text}}
	for _, name := range slices.Sorted(maps.Keys(source.Imports)) {
		p.Files = append(p.Files, pageFile{name, source.Imports[name]})
	}
	p.Files = append(p.Files, pageFile{"schema.fbs", w.Schema.FBS(w.Root)})
	return p
}

// command calls a route from a POSIX shell, and needs no file of the user's.
func (i Info) command(r Route) string {
	const longestInline = 600
	words := []string{i.curl()}
	if r.Method != http.MethodGet {
		words = append(words, "-i -X", shellQuote(r.Method))
	}
	if r.Request != nil {
		sample, err := format.All[0].Encode(r.Request.Message, r.Request.value)
		body := shellQuote(string(sample))
		if err != nil || len(sample) > longestInline {
			words, body = slices.Insert(words, 0, i.curl(), "-s", shellQuote(i.URL+r.Request.Path), "|"), "@-"
		}
		words = append(words, "-H 'Content-Type: application/json' --data-binary", body)
	}
	return strings.Join(append(words, shellQuote(i.URL+r.example)), " ")
}

// curl can't check a certificate of the user's that is for another name than the address in the URL.
func (i Info) curl() string {
	block, _ := pem.Decode([]byte(i.Certificate))
	if block == nil {
		return "curl"
	}
	address, _ := url.Parse(i.URL) // origin wrote it
	if leaf, err := x509.ParseCertificate(block.Bytes); err != nil || leaf.VerifyHostname(address.Hostname()) != nil {
		return "curl --insecure"
	}
	return "curl --cacert " + shellQuote(i.CertificateFile)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// preview shows the first records as JSON, or else why it can't.
func preview(w *workload.Workload) string {
	const records, mostBytes = 3, 4000
	encoded, err := format.All[0].Encode(w.Root, w.Page(w.Records[:min(records, len(w.Records))]))
	text := jsontext.Value(encoded)
	if err == nil {
		err = text.Indent(jsontext.WithIndent("  "))
	}
	switch {
	case err != nil:
		return err.Error()
	case len(text) > mostBytes:
		return strings.ToValidUTF8(string(text[:mostBytes]), "") + "\n…"
	default:
		return string(text)
	}
}
