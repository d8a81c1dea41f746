package resultstest

import (
	"fmt"
	"slices"

	"whichwire/internal/results"
)

var (
	plainJSON   = results.Setup{Format: "json", Transport: results.HTTP1, Coding: results.Uncompressed, ServerLibrary: "encoding/json", ClientLibrary: "encoding/json"}
	gzippedJSON = results.Setup{Format: "json", Transport: results.HTTP1, Coding: gzip, ServerLibrary: "encoding/json", ClientLibrary: "encoding/json"}
	gzip        = results.Coding{Compression: "gzip", Level: 6}
)

// Advised returns the main payload of Full with a recommendation to compress, and with rows that differ
// only in level, compressor, transport or objects.
func Advised() *results.Results {
	r := Full()
	r.Workload.Payloads = r.Workload.Payloads[:1]
	r.Sizes = slices.DeleteFunc(r.Sizes, func(row results.Size) bool { return row.Payload != "all" })
	r.Codecs = slices.DeleteFunc(r.Codecs, func(row results.Codec) bool { return row.Payload != "all" })
	r.Compressors = slices.DeleteFunc(r.Compressors, func(row results.Compressor) bool { return row.Payload != "all" })
	r.Fetches = slices.DeleteFunc(r.Fetches, func(row results.Fetch) bool { return row.Network != "4g" })
	addSettings(r)

	q := r.Question
	q.Format, q.Direction, q.Objects, q.PriceCPU, q.PriceEgress = "json", results.Reply, results.Plain, 0.04, 0.09
	q.Clients = []results.Client{{Name: "go", Share: 1, Library: "encoding/json"}}
	today := results.Outcome{Setup: plainJSON, WaitMS: 339, ServerCPUUS: 510, Bytes: 311000, CostPerMillion: 28, CostPerMonth: 36288}
	advised := results.Outcome{Setup: gzippedJSON, WaitMS: 130, ServerCPUUS: 4240, Bytes: 70000, CostPerMillion: 6.35, CostPerMonth: 8229.6}
	r.Recommendation = &results.Recommendation{
		Advice: results.Compress, Setup: gzippedJSON, Text: "Turn on gzip. Don't migrate.", Label: "with gzip", Today: today, Advised: advised,
		Reasons:    []string{"It saves $28,058 a month."},
		Confidence: "Both set-ups were measured whole, and the gain is far above the noise. The data is synthetic, so confirm it on your own.",
		Work:       "One change on the server. No client changes.",
		Caveats:    []string{"The data is synthetic. Real values compress and parse differently."},
		Clients:    []results.ClientAdvice{{Client: "go", Share: 1, Today: today, Advised: advised}},
	}
	migrated := advised
	migrated.Format, migrated.WaitMS, migrated.CostPerMillion, migrated.CostPerMonth = "protobuf", 122, 6.1, 7905.6
	steps := []results.Step{{Text: "Wrap your `handler`.", Install: "go get example.com/zip", Code: "if accepted {\n\tdefer zipper.Close()\n}\n", File: "main.go"}}
	r.Recommendation.Changes = []results.Change{{Kind: results.Compress, Text: "Turn on gzip in net/http.", Work: "a few lines", Outcome: advised, Steps: steps}}
	r.Recommendation.Declined = []results.Change{{
		Kind: results.Migrate, Text: "Migrate to Protobuf.", Work: "a new format", Outcome: migrated,
		Why: "Protobuf on top would save 6% of the wait and 4% of the cost.",
	}}
	q.Facts = []results.Fact{{Name: "network", Value: "4g", Source: results.Assumed}, {Name: "traffic", Value: "500 requests a second", Source: results.Given}}
	return r
}

func addSettings(r *results.Results) {
	for _, row := range r.Fetches {
		level, transport := row, row
		level.Level, transport.Transport = 1, results.GRPC
		if row.Setup() == gzippedJSON {
			r.Fetches = append(r.Fetches, level)
		} else if row.Format == "protobuf" && row.Level > 0 {
			r.Fetches = append(r.Fetches, transport)
		}
	}
	for i := range r.Loads {
		r.Loads[i].Objects = results.Plain
	}
	variant := func(l library, extraUS float64, coding results.Coding, objects string) {
		l.encode += extraUS
		addLoad(r, l)
		row := &r.Loads[len(r.Loads)-1]
		row.Compression, row.Level, row.Compressor, row.Objects = coding.Compression, coding.Level, coding.Compressor, objects
	}
	variant(libraries[0], 3730, gzip, results.Plain)
	variant(libraries[0], 1700, results.Coding{Compression: "gzip", Level: 6, Compressor: "klauspost"}, results.Plain)
	variant(libraries[6], -40, results.Uncompressed, results.Generated)
}

// API returns Advised as an API of that many endpoints with three clients. Only the first endpoint is timed.
func API(endpoints int) *results.Results {
	r := Advised()
	r.Workload.Name, r.Workload.Synthetic, r.Workload.Inferred = "shop", false, true
	r.LeftOut = []results.LeftOut{{Reason: "not JSON", Count: 31}, {Reason: "failed", Count: 2}}
	r.Bundles = []results.Bundle{
		{Language: "browser", Library: "protobufjs", Format: "protobuf", Bytes: 74000, GzipBytes: 22000},
		{Language: "browser", Library: "JSON", Format: "json"},
	}
	advice := r.Recommendation
	advice.Text, advice.MinBytes = "Turn on gzip for replies of 1 kB and more. Don't migrate.", 1000
	advice.Confidence = "The endpoint that carries most of the bytes was measured whole, and the others are modelled from their sizes. " +
		"The schema was inferred from the capture, so Protobuf's sizes are a guess."
	advice.Work = "One change on the server covers every endpoint. None of the three clients changes, since each already accepts gzip."
	advice.Caveats = []string{"The schema was inferred, so Protobuf's sizes are a guess."}
	today, advised := advice.Today, advice.Advised
	advice.Today.Estimated, advice.Advised.Estimated = true, true
	advice.Clients, r.Question.Clients = nil, nil
	for _, client := range []results.Client{{Name: "go", Share: 0.6, Library: "encoding/json"}, {Name: "browser", Share: 0.25, Library: "JSON"}, {Name: "swift", Share: 0.15, Library: "Codable"}} {
		part := results.ClientAdvice{Client: client.Name, Share: client.Share, Today: today, Advised: advised}
		part.Today.ClientLibrary, part.Advised.ClientLibrary = client.Library, client.Library
		advice.Clients, r.Question.Clients = append(advice.Clients, part), append(r.Question.Clients, client)
	}

	total := 0.0
	scale := func(i int) float64 { return 1 / float64((i+1)*(i+1)*(i+1)) }
	for i := range endpoints {
		total += scale(i)
	}
	for i := range endpoints {
		share := scale(i) / total
		e := results.Endpoint{
			Name: "GET /orders", Direction: results.Reply, Payload: "all", Calls: 20, Samples: 20, Compression: "none", Weight: 1 / float64(endpoints),
			Advice: results.Compress, Format: "json", Share: &share, Today: scaled(today, scale(i)), Advised: scaled(advised, scale(i)),
		}
		if i > 0 {
			e.Name = fmt.Sprintf("GET /customers/{id}/statements/%d/transactions", i)
			e.Payload = e.Name
			r.Workload.Payloads = append(r.Workload.Payloads, results.Payload{Name: e.Payload, Records: 1})
			addSizes(r, e.Payload, max(scale(i), 0.001))
		}
		if e.Today.Bytes < advice.MinBytes {
			e.Advice, e.Advised, share = results.Stay, e.Today, 0
		}
		r.Endpoints = append(r.Endpoints, e)
	}
	return r
}

// WorseAPI returns API after a commit that adds a field, pretty-prints an endpoint and changes the advice.
func WorseAPI(endpoints int) *results.Results {
	const added = 40000
	r := API(endpoints)
	r.Sizes[0].Bytes += added
	r.FieldSizes = append(r.FieldSizes, results.FieldSize{Payload: "all", Format: "json", Field: "transactions.notes", Bytes: added})
	r.Endpoints[1].PrettyPrinted = true
	r.Recommendation.Coding, r.Recommendation.Text = results.Coding{Compression: "zstd", Level: 3}, "Turn on zstd. Don't migrate."
	return r
}

func scaled(o results.Outcome, scale float64) *results.Outcome {
	const roundTripMS = 60
	o.WaitMS, o.Bytes, o.Estimated = roundTripMS+(o.WaitMS-roundTripMS)*scale, int(float64(o.Bytes)*max(scale, 0.001)), scale < 1
	return &o
}
