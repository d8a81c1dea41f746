package outline

import (
	"slices"
	"strings"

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
	measures := []measure{waitMeasure, costMeasure, sizeMeasure, headersMeasure, cpuMeasure, capacityMeasure}
	figures := Table{Columns: []Column{label("step")}}
	for _, m := range measures {
		figures.Columns = append(figures.Columns, number(strings.Replace(strings.ToLower(m.name), "cpu", "CPU", 1)))
	}
	setups := Table{Columns: []Column{label("step"), text("sent as"), text("server library"), text("client library")}}
	for i, change := range ledger(advice) {
		o, mark := change.Outcome, markOf(i == 0, i == len(advice.Changes))
		if o == (results.Outcome{}) {
			continue
		}
		cells := []string{change.Kind}
		for _, m := range measures {
			cells = append(cells, m.text(o))
		}
		figures.addMarked(mark, o.Format, cells...)
		setups.addMarked(mark, o.Format, change.Kind, sentAs(o.Setup), o.ServerLibrary, o.ClientLibrary)
	}
	section.Figures = []Figure{{Title: "each step's figures", Table: figures.Trimmed()}, {Title: "each step's set-up", Table: setups.Trimmed()}}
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
