package child

import (
	"strings"
	"sync"
)

const tailBytes = 2000

// Tail is a writer that keeps the start and the end of a program's output: a crash names its cause
// first, and a build tool last.
type Tail struct {
	mu         sync.Mutex
	start, end []byte
	cut        bool
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	room := min(len(p), tailBytes-len(t.start))
	t.start = append(t.start, p[:room]...)
	t.end = append(t.end, p[room:]...)
	if extra := len(t.end) - tailBytes; extra > 0 {
		t.end, t.cut = t.end[extra:], true
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	gap := ""
	if t.cut {
		gap = "\n…\n"
	}
	return strings.ToValidUTF8(strings.TrimSpace(string(t.start)+gap+string(t.end)), "")
}
