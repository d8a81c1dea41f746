package jvm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"whichwire/internal/runner"
	"whichwire/internal/sys/child"
	"whichwire/internal/sys/progress"
)

const copyGoal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"

const pom = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>whichwire</groupId>
  <artifactId>libraries</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId>
    <configuration>
      <outputDirectory>lib</outputDirectory>
      <artifactItems>
%s      </artifactItems>
    </configuration>
  </plugin></plugins></build>
</project>
`

func findMaven() (string, error) {
	path, err := exec.LookPath("mvn")
	if err != nil {
		return "", &runner.Unavailable{Reason: "mvn is not on PATH", Remedy: "install Maven, such as with apt install maven or brew install maven"}
	}
	return path, nil
}

func anyInstalled() bool {
	cache, _ := runner.CacheDir()
	packages, _ := os.ReadDir(filepath.Join(cache, "jvm", "packages"))
	return slices.ContainsFunc(packages, func(entry os.DirEntry) bool {
		files, _ := os.ReadDir(filepath.Join(cache, "jvm", "packages", entry.Name(), "lib"))
		return len(files) > 0
	})
}

// Install returns the paths of the artifacts, each given as group:artifact:version[:type:classifier].
// The first call downloads exactly those into the cache, and later ones need neither Maven nor a network.
// A failed download is a *runner.Unavailable.
func Install(ctx context.Context, report progress.Func, name string, artifacts ...string) ([]string, error) {
	var items strings.Builder
	for _, artifact := range artifacts {
		items.WriteString("        <artifactItem>")
		for i, part := range strings.Split(artifact, ":") {
			tag := []string{"groupId", "artifactId", "version", "type", "classifier"}[i]
			_, _ = fmt.Fprintf(&items, "<%s>%s</%[1]s>", tag, part)
		}
		items.WriteString("</artifactItem>\n")
	}
	files := runner.Files{"pom.xml": fmt.Appendf(nil, pom, items.String())}
	dir, err := runner.Cached(ctx, "jvm/packages/"+name+"-"+files.Key(), files, func(dir string) error {
		report.Start("Installing " + name + " with Maven")
		if err := download(ctx, name, dir); err != nil {
			return err
		}
		return allowToRun(filepath.Join(dir, "lib"))
	})
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(dir, "lib"))
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, "lib", entry.Name()))
	}
	return paths, err
}

// allowToRun is part of installing, since the cache takes a later change of mode for damage.
func allowToRun(dir string) error {
	programs, err := fs.Glob(os.DirFS(dir), "*.exe")
	for _, name := range programs {
		err = errors.Join(err, os.Chmod(filepath.Join(dir, name), 0o755))
	}
	return err
}

func download(ctx context.Context, name, dir string) error {
	mvn, err := findMaven()
	if err != nil {
		return err
	}
	env := []string{"MAVEN_OPTS=" + strings.Join(shortLived, " ") + " " + os.Getenv("MAVEN_OPTS")}
	// Without --update-snapshots, Maven would remember a failed download for a day.
	printed, err := child.Output(ctx, dir, env, mvn, "--batch-mode", "--quiet", "--update-snapshots", "--strict-checksums",
		"-Dmaven.repo.local="+filepath.Join(dir, "..", "..", "repository"), copyGoal)
	if err == nil || ctx.Err() != nil {
		return err
	}
	reason := err.Error()
	if _, complaint, found := strings.Cut(printed, "[ERROR] "); found {
		reason, _, _ = strings.Cut(complaint, "\n")
	}
	return &runner.Unavailable{
		Reason: "Maven couldn't install " + name + ": " + strings.TrimSpace(reason),
		Remedy: "check the network, and any mirror or proxy in ~/.m2/settings.xml, then run again",
	}
}

func installProtoc(ctx context.Context, report progress.Func) (string, error) {
	system := map[string]string{"linux": "linux", "darwin": "osx", "windows": "windows"}[runtime.GOOS]
	processor := map[string]string{"amd64": "x86_64", "arm64": "aarch_64", "ppc64le": "ppcle_64", "s390x": "s390_64"}[runtime.GOARCH]
	if system == "windows" {
		processor = "x86_64" // the only 64-bit build, which Windows on Arm runs too
	}
	if system == "" || processor == "" {
		return "", &runner.Unavailable{
			Reason: "protoc isn't published for " + runtime.GOOS + "/" + runtime.GOARCH,
			Remedy: "measure on Linux, macOS or Windows",
		}
	}
	paths, err := Install(ctx, report, "protoc", "com.google.protobuf:protoc:"+pinned("protobuf-java")+":exe:"+system+"-"+processor)
	if err != nil {
		return "", err
	}
	if len(paths) != 1 {
		return "", fmt.Errorf("the cache holds %d files for protoc; delete its jvm/packages folder", len(paths))
	}
	return paths[0], nil
}
