package load

import (
	"slices"
	"strings"

	"whichwire/internal/sys/badinput"
	"whichwire/internal/sys/lists"
	"whichwire/internal/workload"
	"whichwire/runners/go/server/contract"
)

// payloadGroups returns settings that have only their Operation and Payloads.
func payloadGroups(w *workload.Workload, s workload.Scenario, asked []workload.Payload) ([]Setting, error) {
	if w == nil {
		if slices.ContainsFunc(s.Operations, isWrite) {
			return nil, badinput.Errorf("--operation: with no INPUT there are no records to send; name an input, or leave the flag out")
		}
		return []Setting{{Operation: contract.Get, Payloads: []workload.Payload{{Name: workload.All}}}}, nil
	}
	if len(w.Endpoints) > 1 && len(asked)+len(s.Payloads) == 0 {
		return []Setting{mixOf(w)}, nil
	}
	var groups []Setting
	var reads []string
	for _, operation := range lists.Unique(s.Operations) {
		if !isWrite(operation) {
			reads = append(reads, operation)
			continue
		}
		records, err := usualPayload(w, operation)
		if err != nil {
			return nil, err
		}
		groups = append(groups, Setting{Operation: operation, Payloads: []workload.Payload{records}})
	}
	if len(reads) == 0 && len(groups) > 0 {
		return groups, nil
	}

	payloads, err := readPayloads(w, s, asked, reads)
	if err != nil {
		return nil, err
	}
	if len(s.Payloads) == 0 {
		for _, p := range payloads {
			groups = append(groups, Setting{Operation: p.Operation, Payloads: []workload.Payload{p}})
		}
		return groups, nil
	}
	operations := lists.Map(payloads, func(p workload.Payload) string { return p.Operation })
	return append(groups, Setting{Operation: strings.Join(lists.Unique(operations), "+"), Payloads: payloads}), nil
}

// mixOf replays every endpoint by its weight.
func mixOf(w *workload.Workload) Setting {
	mix := Setting{Payloads: w.Payloads}
	var operations []string
	for i, endpoint := range w.Endpoints {
		mix.Weights, operations = append(mix.Weights, endpoint.Weight), append(operations, w.Payloads[i].Operation)
	}
	mix.Operation = strings.Join(lists.Unique(operations), "+")
	return mix
}

// readPayloads returns the scenario's payloads, else those asked for, else the headline. Where
// operations are named, it keeps the payloads that they return, and finds one for each that has none.
func readPayloads(w *workload.Workload, s workload.Scenario, asked []workload.Payload, operations []string) ([]workload.Payload, error) {
	payloads := slices.Clone(lists.Or(asked, w.Payloads[:1]...))
	if len(s.Payloads) > 0 {
		payloads = nil
	}
	for _, name := range s.Payloads {
		payload, err := w.Payload(name)
		if err != nil {
			return nil, badinput.Errorf("--scenario %s: %w", s.Name, err)
		}
		payloads = append(payloads, payload)
	}
	if len(operations) > 0 {
		payloads = slices.DeleteFunc(payloads, func(p workload.Payload) bool { return !slices.Contains(operations, p.Operation) })
	}
	for _, operation := range operations {
		returned := func(p workload.Payload) bool { return p.Operation == operation }
		if slices.ContainsFunc(payloads, returned) {
			continue
		}
		if i := slices.IndexFunc(w.Payloads, returned); i >= 0 {
			payloads = append(payloads, w.Payloads[i])
			continue
		}
		payload, err := usualPayload(w, operation)
		if err != nil {
			return nil, err
		}
		payloads = append(payloads, payload)
	}
	return payloads, nil
}

// usualPayload is the whole for a list, and the single records for any other operation.
func usualPayload(w *workload.Workload, operation string) (workload.Payload, error) {
	name := workload.Single
	if operation == contract.List {
		name = workload.All
	}
	payload, err := w.Payload(name)
	if err != nil {
		return payload, badinput.Errorf("--operation %s: %w", operation, err)
	}
	return payload, nil
}
