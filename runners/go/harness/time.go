package harness

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"whichwire/runners/go/codec"
	"whichwire/runners/go/frames"
)

// operation is a prepared loop.
type operation struct {
	// call works on the i-th message, and returns something for the sink.
	call func(i int) (uint64, error)
	// output is what the host checks.
	output []byte
	// first is the time of the process's first such call, or 0 where the preparation came before it.
	first time.Duration
}

var preparations = map[string]func(codec.Codec, [][]byte) (operation, error){
	"encode": prepareEncode, "decode": prepareDecode, "peek": preparePeek, "roundtrip": prepareRoundtrip,
}

func timeOperation(c codec.Codec, name, input, output string) error {
	prepare, known := preparations[name]
	if !known {
		return fmt.Errorf("there is no operation %s", name)
	}
	messages, err := readFrames(input)
	if err != nil {
		return err
	}
	count := len(messages)
	op, err := prepare(c, messages)
	if err != nil {
		return err
	}
	if err := os.WriteFile(output, op.output, 0o644); err != nil {
		return err
	}
	// What only the check needed must not stay in the heap, where it would space out collections.
	op.output = nil
	runtime.GC()
	if op.first > 0 {
		fmt.Println("ready", op.first.Nanoseconds())
	} else {
		fmt.Println("ready")
	}
	return serveBatches(op.call, count)
}

func serveBatches(call func(int) (uint64, error), count int) error {
	var before, after runtime.MemStats
	next := 0
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		n, err := strconv.Atoi(strings.TrimSpace(lines.Text()))
		if err != nil {
			return err
		}
		var sink uint64
		runtime.ReadMemStats(&before)
		start := time.Now()
		for range n {
			result, err := call(next)
			if err != nil {
				return err
			}
			sink += result
			if next++; next == count {
				next = 0
			}
		}
		elapsed := time.Since(start)
		runtime.ReadMemStats(&after)
		fmt.Printf(`{"ns":%d,"sink":%d,"allocs":%d,"alloc_bytes":%d}`+"\n",
			elapsed.Nanoseconds(), uint32(sink), after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc)
	}
	return lines.Err()
}

func readFrames(path string) ([][]byte, error) {
	messages, err := frames.ReadFile(path)
	if err == nil && len(messages) == 0 {
		return nil, errors.New("the input holds no message")
	}
	return messages, err
}
