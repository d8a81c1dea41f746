package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"whichwire/internal/report/outline"
	"whichwire/internal/results"
)

//go:embed page/*.tmpl page/report.css page/*.js page/libraries/*.min.js page/libraries/LICENSE
var pageFiles embed.FS

// HTML writes the report as one file that asks the network for nothing. Its tables need no script.
func HTML(w io.Writer, r *results.Results) error {
	page, err := template.New("report.html.tmpl").Funcs(template.FuncMap{"json": toJSON, "spans": spans}).ParseFS(pageFiles, "page/*.tmpl")
	if err != nil {
		return err
	}
	var style, licence, d3, plot, charts, buttons string
	for name, text := range map[string]*string{
		"report.css": &style, "charts.js": &charts, "buttons.js": &buttons,
		"libraries/LICENSE": &licence, "libraries/d3.min.js": &d3, "libraries/plot.min.js": &plot,
	} {
		content, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return err
		}
		// A browser hashes the script after it turns a Windows checkout's line ends into \n.
		*text = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	script := strings.Join([]string{"/*\n" + licence + "*/", d3, plot, charts, buttons}, "\n;\n")
	hash := sha256.Sum256([]byte(script))

	return page.Execute(w, struct {
		outline.Outline
		Results             *results.Results
		Failed, Suggestions []string
		Schemas             []outline.Instruction
		Versions            outline.Table
		Style               template.CSS
		Script              template.JS
		// ScriptHash lets the page's content policy allow this one script and no other.
		ScriptHash string
	}{
		Outline: outline.New(r), Results: r, Schemas: schemas(r.Workload), Versions: versions(r),
		Failed: outline.AtMost(outline.MostRows, failedLines(r.Failed)), Suggestions: outline.AtMost(outline.MostRows, r.Workload.Suggestions),
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
}

// longestSchema keeps the page of a large API small enough to send by mail.
const longestSchema = 200_000

func schemas(w results.Workload) (all []outline.Instruction) {
	for _, schema := range []outline.Instruction{
		{Lead: "Protobuf schema", Code: w.Proto, File: "schema.proto"},
		{Lead: "FlatBuffers schema", Code: w.FBS, File: "schema.fbs"},
	} {
		if len(schema.Code) > longestSchema {
			all = append(all, outline.Instruction{Lead: schema.Lead, Text: "It is too long for this page. results.json has it, and `whichwire schema` writes it."})
		} else if schema.Code != "" {
			all = append(all, schema)
		}
	}
	return all
}

func toJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

func versions(r *results.Results) outline.Table {
	all := map[string]string{}
	maps.Copy(all, r.Environment.Toolchains)
	maps.Copy(all, r.Environment.Libraries)

	table := outline.Table{Title: "Versions", Columns: []outline.Column{{Name: "toolchain or library"}, {Name: "version"}}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		table.Add("", name, all[name])
	}
	return table
}
