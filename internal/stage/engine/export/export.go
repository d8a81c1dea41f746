// Package export writes a workload's load tests as a project for an outside engine.
package export

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"whichwire/engines"
	"whichwire/internal/format"
	"whichwire/internal/format/compress"
	"whichwire/internal/network/loadgen"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stage/engine/plan"
	"whichwire/internal/stage/load"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// DefaultDuration is the length of a case that has no duration and no rounds.
const DefaultDuration = 10 * time.Second

// Engine is a folder of engines.Projects.
type Engine struct {
	Name string
	// Command runs the project, from its folder.
	Command string
	// caps reports whether the engine can hold a shape to its cap on connections.
	caps func(loadgen.Shape) bool
}

// Engines lists every engine that has an export.
var Engines = []Engine{
	{"gatling", "mvn gatling:test", func(loadgen.Shape) bool { return false }},
	{"k6", "k6 run --no-usage-report script.js", loadgen.Shape.Open},
	{"locust", "locust --headless --only-summary", func(loadgen.Shape) bool { return true }},
}

// Project is an export that is not yet on disk.
type Project struct {
	Files    runner.Files
	Plan     plan.Plan
	Warnings []results.Warning

	// requestFiles maps the content of each file under requests/ to its path.
	requestFiles            map[string]string
	caseNames, requestNames plan.Names
}

// Build makes the project. Of each set-up, only the format and the compression count.
func (e Engine) Build(w *workload.Workload, settings []load.Setting, setups []results.Setup, target string) (*Project, error) {
	p := &Project{
		Files: runner.Files{}, Plan: plan.Plan{Target: target},
		requestFiles: map[string]string{}, caseNames: plan.Names{}, requestNames: plan.Names{},
	}
	for _, setting := range settings {
		if setting.Transport != loadgen.HTTP1 {
			p.warn("export-transport", "The cases over %s are left out: exports use HTTP/1.1. `whichwire load` runs them.", setting.Transport)
			continue
		}
		for _, shape := range setting.Shapes {
			if needless := !shape.Open() && shape.Connections >= shape.Users; shape.Connections > 0 && !needless && !e.caps(shape) {
				p.warn("export-connections", "%s can't cap this load at %d connections, so every format runs without the cap.", e.Name, shape.Connections)
			}
		}
		if err := p.addSetting(w, setups, setting); err != nil {
			return nil, err
		}
	}
	if len(p.Plan.Cases) == 0 {
		return nil, badinput.Errorf("nothing to export: exports use HTTP/1.1, and no case does; add --transport http1")
	}
	return p, p.addFixedFiles(e.Name)
}

// addSetting keeps the formats of one shape next to each other, so that they run close in time.
func (p *Project) addSetting(w *workload.Workload, setups []results.Setup, setting load.Setting) error {
	var variants []plan.Case
	for _, setup := range setups {
		variant, err := p.variant(w, setting, setup)
		if err != nil {
			return err
		}
		variants = append(variants, variant)
	}
	for _, shape := range setting.Shapes {
		if shape.Duration == 0 && shape.Rounds == 0 {
			shape.Duration = DefaultDuration
		}
		for _, variant := range variants {
			c := plan.NewCase(shape, nil)
			c.Name, c.Scenario, c.Format, c.Steps = variant.Name, setting.Scenario, variant.Format, variant.Steps
			p.Plan.Cases = append(p.Plan.Cases, c)
		}
	}
	return nil
}

// variant returns a case with no shape, and moves its requests into files.
func (p *Project) variant(w *workload.Workload, setting load.Setting, setup results.Setup) (plan.Case, error) {
	steps, err := setting.Steps(w, setup)
	if err != nil {
		return plan.Case{}, fmt.Errorf("%s as %s: %w; leave the format out with --format", setting.Operation, setup.Format, err)
	}
	encoding := setup.Format
	if setup.Compression != compress.None {
		encoding += "-" + setup.Compression
	}
	name := plan.Slug(setting.Operation) + "-" + encoding
	if setting.Scenario != "" {
		name = plan.Slug(setting.Scenario) + "-" + name
	}
	c := plan.NewCase(loadgen.Shape{}, steps)
	c.Name, c.Format = p.caseNames.Take(name), setup.Format
	for i := range c.Steps {
		step := &c.Steps[i]
		payload, file := setting.Payloads[i], step.Name
		if payload.Method != "" && !strings.HasPrefix(step.Requests[0].Path, contract.PayloadsPath) {
			step.Method = payload.Method
		}
		if step.MediaType != "" && setup.Compression != compress.None && (step.Weight == 0 || worthCompressing(payload, setup)) {
			step.Encoding = setup.Compression
		}
		if slices.ContainsFunc(step.Requests, func(r plan.Request) bool { return len(r.Body) > 0 }) {
			file = plan.Slug(setting.Operation) + "-" + encoding
		}
		if step.RequestsFile, err = p.addRequests(file, step.Requests); err != nil {
			return c, err
		}
		step.Requests = nil
	}
	return c, nil
}

// worthCompressing reports whether every reply is past the least size at which the usual servers compress.
func worthCompressing(payload workload.Payload, setup results.Setup) bool {
	const least = 2048
	f, _ := format.Named(setup.Format)
	replies, err := f.EncodeAll(payload.Message, payload.Values)
	return err == nil && !slices.ContainsFunc(replies, func(reply []byte) bool { return len(reply) < least })
}

// addRequests writes a JSON array with one request to a line, and returns its path.
func (p *Project) addRequests(name string, requests []plan.Request) (string, error) {
	var lines []string
	for _, request := range requests {
		line, err := json.Marshal(request)
		if err != nil {
			return "", err
		}
		lines = append(lines, string(line))
	}
	content := "[\n" + strings.Join(lines, ",\n") + "\n]\n"
	if p.requestFiles[content] == "" {
		path := "requests/" + p.requestNames.Take(name) + ".json"
		p.requestFiles[content], p.Files[path] = path, []byte(content)
	}
	return p.requestFiles[content], nil
}

func (p *Project) addFixedFiles(engine string) error {
	fixed, err := fs.Sub(engines.Projects, engine)
	if err == nil {
		err = p.Files.AddFS("", fixed)
	}
	if err != nil {
		return err
	}
	p.Files["README.md"] = append(p.Files["README.md"], engines.PlanGuide...)
	text, err := json.MarshalIndent(p.Plan, "", "  ")
	p.Files["plan.json"] = append(text, '\n')
	return err
}

func (p *Project) warn(code, format string, args ...any) {
	if warning := (results.Warning{Code: code, Message: fmt.Sprintf(format, args...)}); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}
