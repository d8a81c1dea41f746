package outline

// Instruction is a paragraph with a lead in bold, or else code to copy. File is the name to save that under.
type Instruction struct{ Lead, Text, Code, File string }

// Instructions says how to make the change, in reading order.
func (s Stop) Instructions() []Instruction {
	all := []Instruction{{Text: s.Scope}}
	for _, risk := range s.Risks {
		all = append(all, Instruction{Lead: "Take care.", Text: risk})
	}
	for _, step := range s.Steps {
		all = append(all,
			Instruction{Lead: when(step.Untested, "Untested."), Text: step.Text},
			Instruction{Code: step.Install},
			Instruction{Code: step.Code, File: step.File},
			Instruction{Lead: "To check:", Text: step.Check},
			Instruction{Lead: "To undo:", Text: step.Undo})
	}
	return filter(all, func(i Instruction) bool { return i.Text+i.Code != "" })
}
