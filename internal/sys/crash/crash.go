// Package crash turns a panic, in any goroutine that defers Catch, into an orderly stop: the command's
// context is cancelled as by Ctrl-C, so children end and the rows measured so far are saved.
package crash

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
)

// Error is a panic that was caught. It counts as a context.Canceled.
type Error struct {
	// trace holds code positions alone. A panic's value and a function's arguments may be the user's data.
	trace string
}

func (*Error) Error() string { return "this is a bug in whichwire" }
func (*Error) Unwrap() error { return context.Canceled }

var stop atomic.Pointer[context.CancelCauseFunc]

// Watch returns a context that the first caught panic cancels, with an *Error as its cause. Until it
// has been called, as in a package's tests, Catch lets panics through.
func Watch(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	stop.Store(&cancel)
	return ctx
}

// Catch must be deferred directly: at the top of every goroutine, and of each function whose named
// results hold measured rows. It stores the panic in err, which may be nil.
func Catch(err *error) {
	cancel := stop.Load()
	if cancel == nil {
		return
	}
	value := recover()
	if value == nil {
		return
	}
	caught := &Error{trace: describe(value) + "\n\n" + stack()}
	(*cancel)(caught)
	if err != nil {
		*err = caught
	}
}

var number = regexp.MustCompile(`\d+`)

func describe(value any) string {
	if fault, ok := value.(runtime.Error); ok {
		return "panic: " + number.ReplaceAllString(fault.Error(), "N")
	}
	return fmt.Sprintf("panic with a %T", value)
}

func stack() string {
	var trace strings.Builder
	callers := make([]uintptr, 100)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&trace, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return trace.String()
}

// Save writes the trace to a new file in the temporary folder, and returns the line to show the user.
func (e *Error) Save(version string) string {
	file, err := os.CreateTemp("", "whichwire-bug-*.txt")
	if err == nil {
		defer file.Close()
		_, err = fmt.Fprintf(file, "whichwire %s, %s, %s/%s\n%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, e.trace)
	}
	if err != nil {
		return fmt.Sprintf("%v, and its trace couldn't be saved: %v", e, err)
	}
	return fmt.Sprintf("%v, not a fault in your input; please report it with the trace in %s, which holds none of your data", e, file.Name())
}
