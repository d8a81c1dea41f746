package codec

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/input"
	"whichwire/internal/input/bind"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/stage"
	"whichwire/internal/sys/scratch"
	"whichwire/internal/workload"
	"whichwire/runners/go/frames"
)

// Verify checks that a library decodes the payload and encodes it again with every value kept.
func Verify(ctx context.Context, r *stage.Runner, library runner.Library, payload workload.Payload) error {
	return VerifyOperations(ctx, r, library, payload, results.Decode)
}

// VerifyOperations launches each operation once, and checks its output.
func VerifyOperations(ctx context.Context, r *stage.Runner, library runner.Library, payload workload.Payload, operations ...string) error {
	b, err := newBench(r.Workload, payload)
	if err != nil {
		return err
	}
	defer b.close()
	for _, operation := range operations {
		l, err := b.launch(ctx, r, library, operation, true)
		if err == nil {
			_, err = l.run(2)
			l.Close()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", operation, err)
		}
	}
	return nil
}

// bench holds one payload's files, in a private folder since they are the user's records.
type bench struct {
	payload workload.Payload
	peek    schema.Path
	dir     *scratch.Dir
	// sizes has the length of each format's input file, once that is written.
	sizes map[string]int
	// passed holds the hashes of the outputs that were right, so that none is decoded twice.
	passed map[[sha256.Size]byte]bool
}

func newBench(w *workload.Workload, payload workload.Payload) (*bench, error) {
	dir, err := scratch.New()
	return &bench{payload, w.Peeks[payload.Message], dir, map[string]int{}, map[[sha256.Size]byte]bool{}}, err
}

func (b *bench) close() { b.dir.Remove() }

func (b *bench) input(f format.Format) (string, error) {
	path := filepath.Join(b.dir.Path, f.Name)
	if b.sizes[f.Name] > 0 {
		return path, nil
	}
	messages, err := f.EncodeAll(b.payload.Message, b.payload.Values)
	if err != nil {
		return "", err
	}
	framed := frames.Join(messages)
	b.sizes[f.Name] = len(framed)
	return path, os.WriteFile(path, framed, 0o600)
}

// launch is a runner that is ready to loop.
type launch struct {
	*runner.Session
	operation string
	firstCall float64
	// patience is how long one operation may take before the runner counts as hung.
	patience time.Duration
}

func (b *bench) launch(ctx context.Context, r *stage.Runner, library runner.Library, operation string, check bool) (*launch, error) {
	f, _ := format.Named(library.Format) // Prepare has dropped unknown formats
	in, err := b.input(f)
	if err != nil {
		return nil, err
	}
	out := filepath.Join(b.dir.Path, "output")
	if err := os.Remove(out); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	session, err := r.Program.Start(ctx, "time", library.Name, operation, b.payload.Message.Ident.Pascal, in, out)
	if err != nil {
		return nil, err
	}
	// The slowest libraries manage about a megabyte a second.
	l := &launch{Session: session, operation: operation, patience: 15*time.Second + 20*r.Language.WarmUp.Time + time.Duration(b.sizes[f.Name])*10*time.Microsecond}
	first, err := session.Ready(l.patience)
	l.firstCall, _ = strconv.ParseFloat(first, 64)
	if err == nil && check {
		err = b.check(f, operation, out)
	}
	if err != nil {
		session.Close()
		return nil, err
	}
	return l, nil
}

func (b *bench) check(f format.Format, operation, path string) error {
	output, err := os.ReadFile(path)
	if err != nil {
		return errors.New("it wrote no output to check")
	}
	if stage.ReadsOneField(operation) {
		return b.checkPeeks(output)
	}
	hash := sha256.Sum256(append(output, f.Name...))
	if b.passed[hash] {
		return nil
	}
	messages, err := frames.Split(output)
	if err != nil {
		return err
	}
	if len(messages) != len(b.payload.Values) {
		return fmt.Errorf("it wrote %d messages for %d", len(messages), len(b.payload.Values))
	}
	for i, message := range messages {
		got, err := f.DecodeStrictly(b.payload.Message, message)
		if err != nil {
			return fmt.Errorf("wrong values: its output isn't this schema's %s: %s", f.Name, stage.WithoutValues(err))
		}
		if err := schema.Diff(b.payload.Message, b.payload.Values[i], got); err != nil {
			return fmt.Errorf("wrong values: %w", err)
		}
	}
	b.passed[hash] = true
	return nil
}

func (b *bench) checkPeeks(output []byte) error {
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	if len(lines) != len(b.payload.Values) {
		return fmt.Errorf("it wrote %d values for %d messages", len(lines), len(b.payload.Values))
	}
	for i, line := range lines {
		doc, err := input.ParseJSON("output", line)
		ok := err == nil && doc.Root.Len() == 0
		var got schema.Value
		if ok && doc.Root.Kind != input.Null {
			got, ok = bind.Scalar(b.peek.Last(), doc.Root.Text)
		}
		if !ok || b.peek.Last().DiffElement(b.peek.First(b.payload.Values[i]), got) != nil {
			return fmt.Errorf("wrong values: it read something else for %q", b.peek.Spell(b.payload.Message))
		}
	}
	return nil
}
