package outline

import (
	"cmp"
	"fmt"

	"whichwire/internal/sys/lists"
)

// Guide says how to make one change, or how to check them all.
type Guide struct {
	ID, Title    string
	Instructions []Instruction
}

// Instruction is a paragraph with a lead in bold, or else code to copy. File is the name to save that under.
type Instruction struct{ Lead, Text, Code, File string }

// Guides lists what to do, in order.
func (a *Answer) Guides() (guides []Guide) {
	for _, stop := range a.Path {
		all := []Instruction{{Text: stop.Scope}}
		for _, step := range stop.Steps {
			if step.Install != "" && step.Code != "" {
				all = append(all, Instruction{Text: "Install what the code needs."}, Instruction{Code: step.Install})
			}
			all = append(all,
				Instruction{Lead: when(step.Untested, "Untested."), Text: step.Text},
				Instruction{Code: cmp.Or(step.Code, step.Install), File: step.File},
				Instruction{Lead: "To check:", Text: step.Check},
				Instruction{Lead: "To undo:", Text: step.Undo})
		}
		for _, risk := range stop.Risks {
			all = append(all, Instruction{Lead: "Take care.", Text: risk})
		}
		all = lists.Keep(all, func(i Instruction) bool { return i.Text+i.Code != "" })
		if len(all) > 0 {
			guides = append(guides, Guide{fmt.Sprint("change-", stop.Number), fmt.Sprintf("%d. %s", stop.Number, stop.Text), all})
		}
	}
	if a.Verify != "" && len(a.Path) > 0 {
		guides = append(guides, Guide{"verify", "Then check your server.", []Instruction{{Code: a.Verify}}})
	}
	return guides
}
