package plan

import (
	"slices"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/stage/load"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// Export returns the loads of an exported project, and what they leave out. ownServer is the URL of the
// user's server, or empty for the built-in service. Of an API, that server gets what `load --target` sends it,
// less the endpoints whose path needs an id.
func Export(w *workload.Workload, demand load.Demand, ownServer string) ([]load.Setting, []results.Skipped, error) {
	settings, err := load.Settings(w, demand)
	if err != nil || ownServer == "" || len(w.Endpoints) == 0 {
		return settings, nil, err
	}
	p := &Plan{workload: w}
	for i, setting := range settings {
		setting.Payloads = slices.Clone(setting.Payloads)
		for j := range setting.Payloads {
			setting.Payloads[j].Recorded = nil // a capture's ids are never written to a file
		}
		settings[i] = p.settingOnTarget(setting, slices.Contains(demand.Overrides.Operations, contract.Save))
		for j, payload := range settings[i].Payloads {
			// The URL of a lone endpoint may be the target itself.
			if len(w.Endpoints) == 1 && payload.Route != "" && (strings.Contains(payload.Route, "{") || strings.HasSuffix(ownServer, payload.Route)) {
				settings[i].Payloads[j].Paths = make([]string, len(payload.Paths))
			}
		}
	}
	return slices.DeleteFunc(settings, func(s load.Setting) bool { return len(s.Payloads) == 0 }), p.Rows.Skipped, nil
}
