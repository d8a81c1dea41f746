package jvm

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
)

// javac compiles all the Java under dir into dir/classes.
func javac(ctx context.Context, dir string, classPath []string) error {
	arguments, err := javacArguments(dir, classPath)
	if err != nil {
		return err
	}
	// In a file, since a large schema's sources would overflow a command line.
	var quoted strings.Builder
	for _, argument := range arguments {
		quoted.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(argument) + "\"\n")
	}
	if err := (runner.Files{"arguments": []byte(quoted.String())}).Write(dir); err != nil {
		return err
	}
	// Through java, since the javac on PATH may belong to another JDK.
	compiler := []string{"--module", "jdk.compiler/com.sun.tools.javac.Main", "@arguments"}
	_, err = child.Output(ctx, dir, nil, slices.Concat([]string{"java", "-Xss8m"}, shortLived, compiler)...)
	return err
}

func javacArguments(dir string, classPath []string) ([]string, error) {
	arguments := []string{"-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", joinPaths(classPath), "-d", filepath.Join(dir, "classes")}
	err := filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".java" {
			arguments = append(arguments, name)
		}
		return err
	})
	return arguments, err
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }
