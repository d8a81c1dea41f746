// Package progress carries word of slow work from the stages, which print nothing, to the command.
package progress

// Func is told that done of total steps of a task are finished. A total of 0 means unknown.
// A new task name ends the task before it. It may be called from several goroutines.
type Func func(task string, done, total int)

// Start announces a task of unknown length, such as a compile. A nil Func does nothing.
func (f Func) Start(task string) { f.Step(task, 0, 0) }

// Step reports how far a task has come. A nil Func does nothing.
func (f Func) Step(task string, done, total int) {
	if f != nil {
		f(task, done, total)
	}
}
