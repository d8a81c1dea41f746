package outline

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// Decision is the one recommendation, for whoever has to act on it.
type Decision struct {
	Text string
	// Label heads the advised figures. It is empty where nothing is to change.
	Label    string
	Outcomes []Outcome
	// ShortList names the few endpoints that carry an API's saving.
	ShortList string
	// Reasons stand beside the answer, and MoreReasons has the rest of them.
	Reasons, MoreReasons []string
	// Basis says what was measured, how sure the answer is, and what it takes.
	Basis []Fact
	// Notes state the prices, and what is an estimate.
	Notes []string
	// Setup is today's beside the advised one. Clients has rows only where there are several.
	Setup, Clients Table
	Steps          []NextStep
	Caveats        []string
}

// Outcome is one figure, today and as advised.
type Outcome struct {
	Name, Today, Advised, Change string
	// Lead marks the wait and the cost, on which the decision rests.
	Lead          bool
	Better, Worse bool
	// TodayBar and AdvisedBar are percentages of the larger figure.
	TodayBar, AdvisedBar int
}

// NextStep is one thing to do, with its code where it has any.
type NextStep struct{ Text, Code string }

const secondsAMonth = 30 * 24 * 60 * 60

// leadingReasons is how many reasons stand beside the answer.
const leadingReasons = 3

func decision(r *results.Results) *Decision {
	advice := r.Recommendation
	if advice == nil {
		return nil
	}
	q := *cmp.Or(r.Question, &results.Question{})
	leading := min(leadingReasons, len(advice.Reasons))
	d := &Decision{
		Text: advice.Text, Label: when(advice.Advice != results.Stay, cmp.Or(advice.Label, string(Advised))),
		Outcomes: outcomes(r, q), ShortList: shortList(r), Caveats: advice.Caveats,
		Reasons: advice.Reasons[:leading], MoreReasons: advice.Reasons[leading:],
		Setup: setupTable(r, q), Clients: clientTable(advice), Notes: []string{prices(r, q)},
	}
	basis := []Fact{{"Measured on", measuredOn(r, q)}, {"How sure", advice.Confidence}, {"The work", advice.Work}}
	d.Basis = filter(basis, func(fact Fact) bool { return fact.Value != "" })
	estimated := advice.Today.Estimated || advice.Advised.Estimated
	for _, part := range advice.Clients {
		estimated = estimated || part.Today.Estimated || part.Advised.Estimated
	}
	if estimated {
		d.Notes = append(d.Notes, estimateNote)
	}
	for _, step := range advice.NextSteps {
		text, code, _ := strings.Cut(step, "\n")
		d.Steps = append(d.Steps, NextStep{Text: text, Code: strings.Trim(code, "\n")})
	}
	return d
}

// Table has the outcomes as plain rows.
func (d *Decision) Table() Table {
	table := Table{Columns: []Column{label(""), number("today")}}
	if d.Label != "" {
		table.Columns = append(table.Columns, number(d.Label), number("change"))
	}
	for _, o := range d.Outcomes {
		table.Add("", []string{o.Name, o.Today, o.Advised, o.Change}[:len(table.Columns)]...)
	}
	return table
}

func outcomes(r *results.Results, q results.Question) (all []Outcome) {
	today, advised := r.Recommendation.Today, r.Recommendation.Advised
	add := func(name string, lead bool, write func(float64) string, before, after float64) {
		larger := max(before, after)
		if larger <= 0 {
			return
		}
		all = append(all, Outcome{
			Name: name, Lead: lead, Change: units.Change(before, after), Better: after < before, Worse: after > before,
			Today: when(today.Estimated, "~") + write(before), Advised: when(advised.Estimated, "~") + write(after),
			TodayBar: int(100 * before / larger), AdvisedBar: int(100 * after / larger),
		})
	}
	millionsAMonth := q.Traffic * secondsAMonth / 1e6
	add(join(" on ", "Wait", q.Network), true, units.Milliseconds, today.WaitMS, advised.WaitMS)
	add("Cost per million", q.Traffic == 0, units.Dollars, today.CostPerMillion, advised.CostPerMillion)
	add("Cost per month", true, units.Dollars, today.CostPerMillion*millionsAMonth, advised.CostPerMillion*millionsAMonth)
	add("Server CPU", false, units.Microseconds, today.ServerCPUUS, advised.ServerCPUUS)
	add("Size", false, units.Bytes, float64(today.Bytes), float64(advised.Bytes))
	return all
}

func prices(r *results.Results, q results.Question) string {
	egress := "nothing for bytes sent"
	if q.PriceEgress > 0 {
		egress = "$" + decimal(q.PriceEgress) + " a gigabyte sent"
	}
	month := when(q.Traffic > 0, " A month is 30 days at "+units.Number(q.Traffic)+" requests/s.")
	return fmt.Sprintf("Figures are for %s request, and cost for a million, at $%s a core-hour of server CPU and %s.%s",
		cmp.Or(when(len(r.Endpoints) > 1, "the average"), "one"), decimal(q.PriceCPU), egress, month)
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func measuredOn(r *results.Results, q results.Question) string {
	server := serverName(cmp.Or(q.Framework, q.Server))
	clients := q.Client + " client"
	if len(q.Clients) > 1 {
		var shares []string
		for _, client := range q.Clients {
			shares = append(shares, fmt.Sprintf("%s (%s)", client.Name, units.Percent(client.Share)))
		}
		clients = inWords(shares) + " clients"
	}
	link, found := find(r.Fetches, func(row results.Fetch) bool { return row.Network == q.Network })
	over := q.Network
	if found {
		over = network(link)
	}
	_, onTarget := find(r.Fetches, func(row results.Fetch) bool { return row.Server == targetServer })
	what := join(", ", r.Workload.Name, summary(r))
	ends := join(", ", when(q.Server != "", server), when(q.Client != "", clients), when(over != "", "over "+over))
	return join("; ", what, ends, when(onTarget && q.Server != targetServer, "starting from what your own server does today")) + "."
}

// inWords lists names as a sentence does.
func inWords(names []string) string {
	last := max(0, len(names)-1)
	return join(" and ", strings.Join(names[:last], ", "), strings.Join(names[last:], ""))
}

func setupTable(r *results.Results, q results.Question) Table {
	advice := r.Recommendation
	table := Table{Columns: []Column{label(""), text("today"), text("advised")}}
	today, advised := advice.Today.Setup, advice.Advised.Setup
	add := func(name, before, after string) {
		if before != "" || after != "" {
			table.Add("", name, before, cmp.Or(when(after != before, after), "no change"))
		}
	}
	coding := func(c results.Coding) string {
		return join(" ", c.Compressor, c.Compression) + when(c.Level > 0, ", level "+strconv.Itoa(c.Level))
	}
	transport := func(s results.Setup) string { return cmp.Or(when(s.Transport == results.GRPC, "gRPC"), "HTTP") }
	add("Format", today.Format, advised.Format)
	add("Compression", coding(today.Coding), coding(advised.Coding)+when(advice.MinBytes > 0, ", from "+units.Bytes(float64(advice.MinBytes))))
	add("Server library", today.ServerLibrary, advised.ServerLibrary)
	if len(q.Clients) < 2 {
		add("Client library", today.ClientLibrary, advised.ClientLibrary)
	}
	add("Transport", transport(today), transport(advised))
	if advice.Advice == results.Stay {
		return table.Without(2)
	}
	return table
}

func clientTable(advice *results.Recommendation) Table {
	table := Table{Columns: []Column{label("client"), number("share"), number("wait today"), number("advised"), text("library"), text("format")}}
	if len(advice.Clients) < 2 {
		return table
	}
	for _, part := range advice.Clients {
		library := join(" → ", part.Today.ClientLibrary, when(part.Advised.ClientLibrary != part.Today.ClientLibrary, part.Advised.ClientLibrary))
		format := join(" ", withCompression(part.Advised.Format, codingName(part.Advised.Coding, nil)), overTransport(part.Advised.Transport))
		table.Add("", part.Client, units.Percent(part.Share), wait(part.Today), wait(part.Advised), library, format)
	}
	return table
}
