package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/reflect/protoreflect"

	"whichwire/internal/input"
	"whichwire/internal/input/infer"
	"whichwire/internal/lang"
	"whichwire/internal/report"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/schema"
	"whichwire/internal/schema/evolve"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
)

const (
	fbsFile    = "schema.fbs"
	lockFile   = "schema.lock"
	bufGenFile = "buf.gen.yaml"
)

type schemaFlags struct {
	input     inputFlags
	output    outputFlags
	languages []string
	fresh     bool
}

func schemaCommand() *cobra.Command {
	var flags schemaFlags
	cmd := &cobra.Command{
		Use:   "schema INPUT... --out DIR",
		Short: "Write or evolve schema.proto and schema.fbs",
		Long: "Writes schema.proto with its imports, schema.fbs, and a buf.gen.yaml for the official generators. Where DIR\n" +
			"holds a schema, new data only appends fields to it: numbers, names, types and comments stay.\n\n" + inputHelp,
		Example: `  whichwire schema reply.json --out schemas --package shop.v1 --name Order
  whichwire schema capture.har --out schemas --lang go,jvm,js
  whichwire schema tasks --lang swift --out TasksClient`,
		RunE: flags.run,
	}
	flags.input.register(cmd)
	cmd.Flags().StringVar(&flags.output.out, "out", defaultOut, "`DIR` to write into")
	choiceList(cmd, &flags.languages, "lang", "languages for buf.gen.yaml (default "+lang.Default+"); swift also gets a package with a client", lang.Names(nil))
	cmd.Flags().StringVar(&flags.input.Names.Package, "package", "", "`NAME` of the package, the FlatBuffers namespace and the Swift modules")
	cmd.Flags().StringVar(&flags.input.Names.Root, "name", "", "name of an inferred root `MESSAGE` (default Root)")
	cmd.Flags().BoolVar(&flags.fresh, "fresh", false, "start over, in place of evolving the schema in DIR")
	return cmd
}

var messageName = regexp.MustCompile(`^([A-Z][A-Za-z0-9]{0,59})?$`)

func (f *schemaFlags) check() error {
	switch names := f.input.Names; {
	case names.Package != "" && !protoreflect.FullName(names.Package).IsValid():
		return badinput.Errorf("--package %q: not a Protobuf package; write words joined by dots, such as shop.v1", names.Package)
	case !messageName.MatchString(names.Root):
		return badinput.Errorf("--name %q: not a message's name; write letters and digits that start with a capital, such as OrderPage", names.Root)
	}
	return checkChoices("lang", lang.Names(nil), f.languages...)
}

func (f *schemaFlags) run(cmd *cobra.Command, inputs []string) error {
	if err := f.check(); err != nil {
		return err
	}
	dir := f.output.out
	if !f.fresh {
		if err := f.readKept(); err != nil {
			return err
		}
	}
	w, err := f.input.load(cmd, inputs)
	if err != nil {
		return err
	}
	display.Clear()
	if err := f.checkWorkload(w); err != nil {
		return err
	}
	files, warnings, err := f.files(w)
	if err != nil {
		return err
	}
	bufGen, err := f.bufGen(w)
	if err != nil {
		return err
	}
	report.Warnings(cmd.ErrOrStderr(), append(w.Warnings, warnings...))

	var copies []string
	if w.Evolution != nil {
		err = evolve.Write(dir, files)
	} else {
		copies, err = evolve.Replace(dir, files)
	}
	if err == nil {
		err = evolve.Write(dir, map[string]string{bufGenFile: bufGen})
	}
	written := []string{schema.RootFile, fbsFile, lockFile, bufGenFile}
	for _, language := range f.chosen() {
		if err == nil && language.Export != nil {
			written, err = append(written, "a "+language.Name+" package"), language.Export(w, f.namespace(w), dir)
		}
	}
	if err != nil {
		return err
	}
	cmd.PrintErrf("Wrote %s in %s. %s\n", inWords(written), dir, describeSchema(w))
	if len(copies) > 0 {
		cmd.PrintErrf("It replaced other files, which are kept as %s.\n", inWords(copies))
	}
	return nil
}

// readKept reads what lies beside the folder's schema.proto.
func (f *schemaFlags) readKept() error {
	dir := f.output.out
	fbs, fbsErr := readIfThere(dir, fbsFile)
	numbers, lockErr := readIfThere(dir, lockFile)
	lock, err := evolve.ReadLock(filepath.Join(dir, lockFile), numbers)
	f.input.Kept = workload.Kept{Proto: filepath.Join(dir, schema.RootFile), FBS: evolve.ReadFBS(fbs), Lock: lock}
	return cmp.Or(fbsErr, lockErr, err)
}

// namespace is the user's own, or empty.
func (f *schemaFlags) namespace(w *workload.Workload) string {
	if w.Evolution != nil && f.input.Kept.FBS.Namespace != schema.Package {
		return cmp.Or(f.input.Names.Package, f.input.Kept.FBS.Namespace)
	}
	return f.input.Names.Package
}

// files returns the texts of the schema's files by name.
func (f *schemaFlags) files(w *workload.Workload) (files map[string]string, warnings []results.Warning, err error) {
	if files, err = w.Schema.Source.Folder(); err != nil {
		return nil, nil, err
	}
	kept := f.input.Kept
	if w.Evolution == nil {
		kept = workload.Kept{FBS: evolve.ReadFBS(""), Lock: evolve.Lock{}}
	}
	files[lockFile] = kept.Lock.Text(w.Schema)
	var notes []string
	if kept.FBS.IsEmpty() {
		files[fbsFile] = w.Schema.FBSIn(cmp.Or(f.namespace(w), schema.Package), w.Payloads[0].Message)
	} else {
		files[fbsFile], notes = kept.FBS.Extend(w.Schema, w.Evolution.Root, w.Evolution.Fields)
	}
	for _, note := range notes {
		warnings = append(warnings, results.Warning{Code: "fbs-differs", Message: fbsFile + ": " + note})
	}
	if guessed := strings.Count(files[schema.RootFile], infer.GuessMark); guessed > 0 {
		message := fmt.Sprintf("fields that were always null or empty have a guessed type (%d); find %q in %s, and settle them before you ship",
			guessed, infer.GuessMark, schema.RootFile)
		warnings = append(warnings, results.Warning{Code: "guessed-types", Message: message})
	}
	return files, warnings, nil
}

func (f *schemaFlags) checkWorkload(w *workload.Workload) error {
	if f.input.Names.Root != "" && !w.Inferred {
		return badinput.Errorf("--name: your .proto has named its messages; choose the root with --message")
	}
	if w.Evolution == nil && sameFile(w.Schema.Source.Name, filepath.Join(f.output.out, schema.RootFile)) {
		return badinput.Errorf("--out: writing there would replace your own %s; name another folder, or give only the data to evolve it", w.Schema.Source.Name)
	}
	hasFields := func(m *schema.Message) bool { return m.Shape == schema.Record && len(m.Fields) > 0 }
	if _, err := os.Stat(f.input.Kept.Proto); err == nil && w.Inferred && w.Evolution == nil && !slices.ContainsFunc(w.Schema.Messages, hasFields) {
		return badinput.Errorf("%s has no field to add to %s, so nothing was written; give a sample with records in it, or start over with --fresh",
			w.Name, f.input.Kept.Proto)
	}
	return f.output.checkOut()
}

func (f *schemaFlags) chosen() []runner.Language {
	return slices.DeleteFunc(slices.Clone(lang.All), func(l runner.Language) bool { return !slices.Contains(f.languages, l.Name) })
}

// bufGen leaves the user's own file alone, unless --lang asks for more.
func (f *schemaFlags) bufGen(w *workload.Workload) (string, error) {
	existing, err := readIfThere(f.output.out, bufGenFile)
	languages := f.chosen()
	if err != nil || existing != "" && len(languages) == 0 {
		return existing, err
	}
	if len(languages) == 0 {
		languages = lang.All[:1]
	}
	text, err := lang.BufGen(existing, languages, w.Schema.Source)
	if err != nil {
		return "", badinput.Errorf("%s: %v; mend it, or move it away", filepath.Join(f.output.out, bufGenFile), err)
	}
	return text, nil
}

func readIfThere(dir, name string) (string, error) {
	path := filepath.Join(dir, name)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", badinput.Errorf("--out: %v; name a folder that you can read and write", err)
	}
	return input.Text(path, content)
}

func describeSchema(w *workload.Workload) string {
	text := "The root message is " + string(w.Payloads[0].Message.Desc.FullName()) + "."
	if len(w.Endpoints) > 1 {
		text = "Each endpoint has a message, such as " + string(w.Root.Desc.FullName()) + "."
	}
	if w.Evolution == nil {
		return text
	}
	var added []string
	for _, name := range slices.Concat(w.Evolution.Fields, w.Evolution.Messages) {
		added = append(added, strings.TrimPrefix(string(name), string(w.Schema.Source.File.Package())+"."))
	}
	if len(added) == 0 {
		return text + " The schema there already had every field."
	}
	return text + " The schema there gained " + inWords(added) + "."
}

func inWords(items []string) string {
	const most = 12
	if len(items) > most {
		items = append(items[:most:most], strconv.Itoa(len(items)-most)+" more")
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
