package load

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"whichwire/internal/badinput"
	"whichwire/internal/schema"
	"whichwire/internal/service/contract"
	"whichwire/internal/workload"
)

func scenarioPayloads(w *workload.Workload, s workload.Scenario) ([]workload.Payload, error) {
	var payloads []workload.Payload
	for _, name := range s.Payloads {
		i := slices.IndexFunc(w.Payloads, func(p workload.Payload) bool { return p.Name == name })
		if i < 0 {
			return nil, badinput.Errorf("--scenario %s: it needs the payload %s; leave out --records", s.Name, name)
		}
		payloads = append(payloads, w.Payloads[i])
	}
	return payloads, nil
}

func singleRecords(w *workload.Workload) workload.Payload {
	p := workload.Payload{Name: "single", Message: w.Record, Values: w.Records, Records: 1, Operation: contract.Get, Keys: w.Keys}
	for _, key := range w.Keys {
		p.Paths = append(p.Paths, strings.Replace(w.Service.Routes.Get, "{id}", url.PathEscape(key), 1))
	}
	return p
}

func wholeList(w *workload.Workload) workload.Payload {
	path := w.Service.Routes.List
	if w.Service.Paging.DefaultLimit > 0 {
		path += "?" + url.QueryEscape(w.Service.Paging.Limit) + "=" + strconv.Itoa(len(w.Records))
	}
	return workload.Payload{Name: "all", Message: w.Root, Values: []schema.Value{w.Data}, Records: len(w.Records), Operation: contract.List, Paths: []string{path}}
}
