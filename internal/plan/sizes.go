package plan

import (
	"slices"
	"time"

	"whichwire/internal/advice"
	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/stage/size"
	"whichwire/internal/sys/lists"
)

type sized struct {
	format string
	results.Coding
}

// sizeNew sizes the payloads, and times the compressors, in those formats and codings that are new.
func (p *Plan) sizeNew(today *advice.Today, formatNames []string, codings []results.Coding) (added bool, err error) {
	var formats []format.Format
	var fresh []results.Coding
	for _, name := range formatNames {
		lacking := slices.DeleteFunc(lists.Unique(codings), func(c results.Coding) bool { return p.sized[sized{name, c}] })
		if f, _ := format.Named(name); len(lacking) > 0 {
			formats, fresh = append(formats, f), lists.Unique(append(fresh, lacking...))
		}
		for _, coding := range lacking {
			p.sized[sized{name, coding}] = true
		}
	}
	if len(formats) == 0 {
		return false, nil
	}

	all := p.common
	all.Payloads = p.workload.Payloads
	rows, err := size.Run(p.ctx, all, formats, fresh)
	rows.FieldSizes = slices.DeleteFunc(rows.FieldSizes, func(row results.FieldSize) bool { return p.fieldsSized[row.Format] })
	for _, f := range formats {
		p.fieldsSized[f.Name] = true
	}
	if err := p.keep(rows, err); err != nil {
		return true, err
	}

	// These times only shortlist, since the hop's own compressor is measured in the end. So they are brief.
	brief := p.common
	brief.Payloads = p.spreadOf(today)
	if !brief.Effort.Everything {
		brief.Effort.Launches, brief.Effort.Batch, brief.Progress = 3, 4*time.Millisecond, nil
	}
	return true, p.keep(p.stages.compressors(p.ctx, brief, formats, fresh))
}
