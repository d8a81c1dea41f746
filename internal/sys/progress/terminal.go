package progress

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// Work that ends sooner than this shows nothing.
	quietFor = 500 * time.Millisecond
	tick     = 200 * time.Millisecond
	// A log gets a line for each task, and a reminder this often.
	reminder = 10 * time.Second
)

// Display shows the current task: as a bar on a terminal, and as plain lines anywhere else. It draws
// seldom, and from one goroutine, so that it doesn't disturb the timings.
type Display struct {
	mu          sync.Mutex
	out         io.Writer
	terminal    bool
	task        string
	done, total int
	started     time.Time
	// busySince is when the run of tasks began, so that many short ones count as one long one.
	busySince, printed time.Time
	bar                *progressbar.ProgressBar
	ticker             *time.Timer
}

// NewDisplay returns a Display that writes to out.
func NewDisplay(out io.Writer) *Display {
	file, ok := out.(*os.File)
	return &Display{out: out, terminal: ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

// Report is the Display's Func.
func (d *Display) Report(task string, done, total int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if task != d.task || (total == 0) != (d.total == 0) {
		d.erase()
		d.task, d.started, d.printed = task, time.Now(), time.Time{}
	}
	d.done, d.total = done, total
	if d.ticker == nil {
		d.busySince, d.ticker = time.Now(), time.AfterFunc(tick, d.draw)
	}
}

// Clear ends the current task and takes its bar off the screen. Call it before printing anything.
func (d *Display) Clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.erase(); d.ticker != nil {
		d.ticker.Stop()
	}
	d.task, d.ticker = "", nil
}

func (d *Display) erase() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}

func (d *Display) draw() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ticker == nil {
		return
	}
	d.ticker.Reset(tick)
	switch {
	case time.Since(d.busySince) < quietFor:
	case d.terminal:
		d.drawBar()
	case d.printed.IsZero() || time.Since(d.printed) >= reminder:
		if d.printed = time.Now(); d.total > 0 {
			_, _ = fmt.Fprintf(d.out, "%s: %d of %d%s\n", d.task, d.done, d.total, d.timeLeft())
		} else {
			_, _ = fmt.Fprintf(d.out, "%s: %.0f s\n", d.task, time.Since(d.started).Seconds())
		}
	}
}

func (d *Display) timeLeft() string {
	if d.done == 0 {
		return ""
	}
	left := time.Since(d.started) * time.Duration(d.total-d.done) / time.Duration(d.done)
	return fmt.Sprintf(", about %.0f s left", math.Ceil(left.Seconds()))
}

func (d *Display) drawBar() {
	const steps = 1000
	if d.bar == nil {
		length := steps
		if d.total == 0 {
			length = -1 // a spinner
		}
		d.bar = progressbar.NewOptions(length, progressbar.OptionSetWriter(d.out), progressbar.OptionSetDescription(d.task),
			progressbar.OptionSetWidth(24), progressbar.OptionSpinnerType(14), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetPredictTime(true), progressbar.OptionSetElapsedTime(true))
	}
	if d.total == 0 {
		_ = d.bar.Add(1)
	} else {
		_ = d.bar.Set(min(steps*d.done/d.total, steps-1))
	}
}
