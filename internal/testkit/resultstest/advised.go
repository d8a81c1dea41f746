package resultstest

import (
	"fmt"
	"math"
	"slices"

	"whichwire/internal/advice"
	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/stack"
)

// Advised returns what the real rules make of the main payload of Full.
func Advised() *results.Results {
	r, today := situation()
	today.Endpoints = []advice.Endpoint{{Endpoint: results.Endpoint{Payload: "all", Direction: results.Reply, Weight: 1}, Coding: results.Uncompressed, Messages: 2}}
	advise(r, today)
	return r
}

// API returns what the real rules make of a capture with that many endpoints and two clients. Its first
// reply seldom changes.
func API(endpoints int) *results.Results { return api(endpoints, "gzip") }

// WorseAPI returns API after a commit that adds a field and pretty-prints an endpoint. Its clients also ask for zstd.
func WorseAPI(endpoints int) *results.Results {
	const added = 40000
	r := api(endpoints, "gzip", "zstd")
	r.Sizes[0].Bytes += added
	r.FieldSizes = append(r.FieldSizes, results.FieldSize{Payload: "all", Format: "json", Field: "transactions.notes", Bytes: added})
	r.Endpoints[1].PrettyPrinted = true
	return r
}

func api(endpoints int, asks ...string) *results.Results {
	r, today := situation()
	r.Workload.Name, r.Workload.Synthetic, r.Workload.Inferred = "shop", false, true
	r.LeftOut = []results.LeftOut{{Reason: "not JSON", Count: 31}, {Reason: "failed", Count: 2}}
	r.Bundles = []results.Bundle{
		{Language: "browser", Library: "protobufjs", Format: "protobuf", Bytes: 74000, GzipBytes: 22000},
		{Language: "browser", Library: "JSON", Format: "json"},
	}
	today.Clients = []advice.Client{
		{End: end("browser"), Kind: stack.FindClient("browser"), Share: 0.7, Asks: asks},
		{End: end("go"), Kind: stack.FindClient("go"), Share: 0.3, Asks: asks},
	}
	for i := range endpoints {
		e := results.Endpoint{Name: "GET /orders", Payload: "all", Direction: results.Reply, Calls: 20, Samples: 20, Compression: "none", Weight: 1 / float64(endpoints)}
		if i == 0 {
			e.Unchanged = new(0.75)
		} else {
			e.Name = fmt.Sprintf("GET /customers/{id}/statements/%d/transactions", i)
			e.Payload = e.Name
			r.Workload.Payloads = append(r.Workload.Payloads, results.Payload{Name: e.Payload, Records: 1})
			addSizes(r, e.Payload, max(math.Pow(float64(i+1), -3), 0.001))
		}
		today.Endpoints = append(today.Endpoints, advice.Endpoint{Endpoint: e, Coding: results.Uncompressed, Cacheable: true, Messages: 2})
	}
	r.Endpoints = advise(r, today).Ranked()
	return r
}

// situation returns the rows that a run has before it fetches anything, and what runs today.
func situation() (*results.Results, *advice.Today) {
	r := described()
	addPayload(r, r.Workload.Records)
	r.Question.PriceCPU, r.Question.PriceEgress = advice.DefaultPriceCPU, advice.DefaultPriceEgress
	r.Question.Facts = []results.Fact{{Name: "network", Value: "4g", Source: results.Assumed}, {Name: "traffic", Value: "500 requests a second", Source: results.Given}}
	q, server := r.Question, stack.Hops[0]
	today := &advice.Today{
		Terms:  advice.Terms{Traffic: q.Traffic, Margin: q.Margin, PriceCPU: q.PriceCPU, PriceEgress: q.PriceEgress},
		Format: "json", Formats: []string{"protobuf"}, Server: end("go"), App: server, Compressing: server,
		Clients: []advice.Client{{End: end("go"), Kind: stack.FindClient("go"), Share: 1, Asks: []string{"gzip"}}},
		Link:    link.Network{Name: "4g", Link: fourG},
	}
	for _, compression := range compressions[:3] {
		today.Offers = append(today.Offers, coding(compression))
	}
	return r, today
}

func end(language string) advice.End {
	e := advice.End{Language: language}
	for _, l := range libraries {
		if l.language == language {
			e.Libraries = append(e.Libraries, advice.Library{Name: l.name, Format: l.format, Traits: l.traits})
		}
	}
	e.Library = e.Libraries[0].Name
	return e
}

// advise gives the main payload the rows that each decision asks for, until it asks for no more, as a run does.
func advise(r *results.Results, today *advice.Today) *advice.Decision {
	for {
		d, fetches := advice.Decide(today, r.Rows), len(r.Fetches)
		for _, c := range append(d.Essential(), d.Evidence()...) {
			fetched := func(row results.Fetch) bool { return row.Client == c.Client && row.Setup() == c.Setup }
			if c.Payload == "all" && !slices.ContainsFunc(r.Fetches, fetched) {
				addFetches(r, c.Client, c.Setup, "4g", fourG)
				addLoad(r, c.Setup)
			}
		}
		if len(r.Fetches) == fetches {
			r.Recommendation = d.Recommend(r.Workload, "whichwire verify http://localhost:8080/orders")
			return d
		}
	}
}
