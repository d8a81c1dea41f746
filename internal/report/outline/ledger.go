package outline

import (
	"cmp"
	"slices"
	"strconv"

	"whichwire/internal/results"
	"whichwire/internal/results/units"
)

// ledger lists today, the advised changes and the declined ones.
func ledger(advice *results.Recommendation) []results.Change {
	return slices.Concat([]results.Change{{Kind: results.Stay, Outcome: advice.Today}}, advice.Changes, advice.Declined)
}

// weighed has every figure that the answer was judged by.
func weighed(r *results.Results) Section {
	section := Section{ID: "weighed", Title: "What was weighed",
		Intro: "The figures that the answer was judged by. An advised step includes those before it, and any other is on top of the advice."}
	advice := r.Recommendation
	if advice == nil {
		return section
	}
	figures, setups := Figure{Title: "each step's figures"}, Figure{Title: "each step's set-up"}
	for i, change := range ledger(advice) {
		o := change.Outcome
		if o == (results.Outcome{}) {
			continue
		}
		name := join(" ", when(i > 0 && i <= len(advice.Changes), strconv.Itoa(i)+"."), change.Kind,
			when(change.Kind == results.Migrate, cmp.Or(overTransport(o.Transport), "to "+o.Format)))
		step := label("step").marked(name, markOf(i == 0, i == len(advice.Changes)))
		figures.Table.addCells(o.Format, step, waitMeasure.in(number("wait"), o), costMeasure.in(number("per million"), o),
			sizeMeasure.in(number("size"), o), optional("headers").bytes(float64(o.HeaderBytes)),
			cpuMeasure.in(number("server CPU"), o), capacityMeasure.in(number("capacity"), o))
		setups.Table.addCells(o.Format, step, text("sent as").has(sentAs(o.Setup)),
			text("server library").has(o.ServerLibrary), text("client library").has(o.ClientLibrary))
	}
	section.Figures = []Figure{figures, setups}
	if len(advice.Clients) > 1 {
		section.Figures = append(section.Figures, Figure{Title: "each client", Table: clientTable(advice)})
	}
	return section
}

func clientTable(advice *results.Recommendation) Table {
	table := Table{Columns: []Column{label("client"), number("share"), number("wait today"), number("wait advised"), text("library"), text("gets")}}
	for _, part := range advice.Clients {
		today, advised := part.Today, part.Advised
		library := join(" → ", today.ClientLibrary, when(advised.ClientLibrary != today.ClientLibrary, advised.ClientLibrary))
		table.Add("", part.Client, units.Percent(part.Share), waitMeasure.text(today), waitMeasure.text(advised), library, sentAs(advised.Setup))
	}
	return table
}
