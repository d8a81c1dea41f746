package server

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/stack"
)

// proxyFiles has a folder of templates for each proxy: all of its configuration but the step.
//
//go:embed proxies
var proxyFiles embed.FS

// proxyStep returns the code that a proxy's step prints for the codings, at every size and for every format.
func proxyStep(name string, codings []results.Coding) (string, error) {
	hop := stack.Find(stack.Proxy, name)
	change := stack.Change{Kind: results.Compress}
	offered := map[string]bool{results.Uncompressed.Compression: true}
	for _, coding := range codings {
		if offered[coding.Compression] {
			continue
		}
		if !slices.ContainsFunc(hop.Compressors, func(c stack.Compressor) bool { return writes(c, coding) }) {
			return "", &runner.Unavailable{Reason: fmt.Sprintf("%s can't send %s", hop.Title, coding), Remedy: "use another compression, or --proxy none"}
		}
		offered[coding.Compression] = true
		change.Codings = append(change.Codings, coding)
	}
	if len(change.Codings) == 0 {
		return "", nil
	}
	if !offered["gzip"] {
		change.Codings = append(change.Codings, results.Coding{Compression: "gzip"})
	}
	var mediaTypes []string
	for _, f := range format.All {
		mediaTypes = append(mediaTypes, f.MediaType)
	}
	change.MediaType = strings.Join(mediaTypes, " ")
	return hop.Steps(change)[0].Code, nil
}

// writes takes a compressor with several levels to have a setting for any.
func writes(c stack.Compressor, coding results.Coding) bool {
	level := cmp.Or(coding.Level, c.Levels[0])
	return c.Compression == coding.Compression && (len(c.Levels) > 1 || level == c.Levels[0])
}

func (x *proxy) writeFiles(dir string, address *net.TCPAddr, service string) error {
	values := map[string]any{"Address": address, "Service": service, "TLS": x.tls != nil, "Step": x.step}
	root := "proxies/" + x.name
	err := fs.WalkDir(proxyFiles, root, func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, strings.TrimPrefix(name, root))
		if err != nil || entry.IsDir() {
			return cmp.Or(err, os.MkdirAll(path, 0o700))
		}
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(proxyFiles, name)).Execute(&text, values); err != nil {
			return err
		}
		return os.WriteFile(path, text.Bytes(), 0o600)
	})
	if err != nil || x.tls == nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "certificate.pem"), []byte(x.tls.Certificate), 0o600),
		os.WriteFile(filepath.Join(dir, "key.pem"), []byte(x.tls.Key), 0o600))
}
