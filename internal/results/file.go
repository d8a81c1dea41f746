package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"whichwire/internal/sys/badinput"
)

const whereFrom = "give a results.json that whichwire wrote"

// Write prints r as a results file of this release's Version. What is nil comes out as an empty array
// or object, never as null.
func Write(w io.Writer, r *Results) error {
	stamped := *r
	stamped.Version = Version
	text, err := jsonv2.Marshal(&stamped, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsonv2.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true))
	if err != nil {
		return fmt.Errorf("writing results: %w", err)
	}
	_, err = w.Write(append(text, '\n'))
	return err
}

// Read opens a results file. It ignores keys that it doesn't know, since releases add keys freely, and
// refuses a newer version.
func Read(path string) (*Results, error) {
	text, err := readLimited(path)
	if cause := new(fs.PathError); errors.As(err, &cause) {
		return nil, badinput.Errorf("%s: %v; %s", path, cause.Err, whereFrom)
	} else if err != nil {
		return nil, err
	}

	// The version is read alone first, because a newer file's other keys may not fit.
	var head struct {
		Version  int             `json:"version"`
		Workload json.RawMessage `json:"workload"`
	}
	err = json.Unmarshal(text, &head)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		return nil, badinput.Errorf("%s: not valid JSON: %v; %s", place(path, text, syntax.Offset), err, whereFrom)
	}
	if head.Version > Version {
		return nil, badinput.Errorf("%s: results version %d is newer than this whichwire reads (version %d); upgrade whichwire",
			path, head.Version, Version)
	}
	if err != nil || head.Version < 1 || head.Workload == nil {
		return nil, badinput.Errorf(`%s: not a results file, which is an object with "version" and "workload"; %s`, path, whereFrom)
	}

	var r Results
	err = json.Unmarshal(text, &r)
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		return nil, badinput.Errorf("%s: %q can't be a JSON %s; %s", place(path, text, wrong.Offset),
			strings.TrimPrefix(wrong.Field, "Rows."), wrong.Value, whereFrom)
	} else if err != nil {
		return nil, badinput.Errorf("%s: %v; %s", path, err, whereFrom)
	}
	if err := upgrade(&r); err != nil {
		return nil, badinput.Errorf("%s: %v; %s", path, err, whereFrom)
	}
	return &r, nil
}

// Limits on a results file. A short row can take a hundred times its text in memory, so rows count too.
const (
	maxFileBytes = 100 << 20
	maxElements  = 1_000_000
)

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	if info, err := file.Stat(); err == nil {
		content.Grow(int(min(info.Size(), maxFileBytes)) + 2*bytes.MinRead) // growing as it fills would take three times as much
	}
	if _, err := content.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > maxFileBytes {
		return nil, badinput.Errorf("%s: the limit for results is %d MiB; %s", path, maxFileBytes>>20, whereFrom)
	}
	text := bytes.TrimPrefix(content.Bytes(), []byte("\ufeff"))
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for elements := 0; elements <= maxElements; {
		inside, _ := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return text, nil // Read explains any fault
		}
		if inside == '[' && token.Kind() != ']' {
			elements++
		}
	}
	return nil, badinput.Errorf("%s: the limit for results is %d rows and samples; %s", path, maxElements, whereFrom)
}

func place(path string, text []byte, offset int64) string {
	before := text[:min(offset, int64(len(text)))]
	return fmt.Sprintf("%s:%d", path, 1+bytes.Count(before, []byte("\n")))
}
