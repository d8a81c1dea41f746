package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"whichwire/internal/format"
	"whichwire/internal/results"
	"whichwire/internal/sys/badinput"
	"whichwire/internal/workload"
	"whichwire/runners/go/frames"
	"whichwire/runners/go/server/contract"
)

// The default limits.
const (
	DefaultMaxBodyBytes   = 8 << 20
	DefaultMaxMemoryBytes = 1 << 30
	DefaultClientTimeout  = 30 * time.Second
)

func newConfig(w *workload.Workload, options Options) (*contract.Config, error) {
	config := &contract.Config{
		Name:        w.Name,
		Listen:      loopbackByDefault(options.Listen),
		Routes:      w.Service.Routes,
		Paging:      w.Service.Paging,
		Formats:     formats(w.Service.MediaTypes),
		Libraries:   append([]string{}, options.Libraries...),
		Keys:        w.Keys(),
		Objects:     cmp.Or(options.Objects, w.Objects, results.Plain),
		Stream:      options.Stream,
		ETag:        options.ETag,
		AsSent:      options.AsSent,
		Levels:      map[string]int{},
		Floor:       options.Floor,
		LogRequests: options.LogRequests,
		Store:       cmp.Or(options.Store, "memory"),
		Schema:      storedShape(w),
		Envelope:    w.Service.Envelope,
		Limits: contract.Limits{
			BodyBytes:       cmp.Or(options.MaxBodyBytes, DefaultMaxBodyBytes),
			MemoryBytes:     cmp.Or(options.MaxMemoryBytes, DefaultMaxMemoryBytes),
			ClientTimeoutMS: int(cmp.Or(options.ClientTimeout, DefaultClientTimeout).Milliseconds()),
		},
	}
	if options.PageDir != "" {
		config.Browser = &contract.Browser{Page: filepath.Join(options.PageDir, "page.html"), Origins: loopbackOrigins}
	}
	for _, coding := range options.Codings {
		if coding.Level > 0 {
			config.Levels[coding.Compression] = coding.Level
		}
		config.Compressor = cmp.Or(coding.Compressor, config.Compressor)
	}
	for flag, address := range map[string]string{"--listen": options.Listen, "--grpc-listen": options.GRPCListen} {
		if _, _, err := net.SplitHostPort(address); err != nil && address != "" {
			return nil, badinput.Errorf("%s: %q isn't HOST:PORT; write it as 127.0.0.1:8080", flag, address)
		}
	}
	var err error
	if config.Rules, err = rules(w); err != nil {
		return nil, err
	}
	if config.TLS, err = certificate(options); err != nil {
		return nil, err
	}
	if options.GRPCListen != "" {
		config.GRPC, err = grpcConfig(w, loopbackByDefault(options.GRPCListen))
	}
	return config, err
}

// loopbackByDefault keeps ":8080" from meaning every interface.
func loopbackByDefault(address string) string {
	if address = cmp.Or(address, ":0"); strings.HasPrefix(address, ":") {
		return "127.0.0.1" + address
	}
	return address
}

// formats gives the workload's own media types precedence over the usual aliases.
func formats(extra map[string]string) []contract.Format {
	claimed := map[string]string{}
	for mediaType, name := range extra {
		claimed[strings.ToLower(mediaType)] = name
	}
	var list []contract.Format
	for _, f := range format.All {
		types := slices.DeleteFunc(append([]string{f.MediaType}, f.Aliases...), func(t string) bool { return cmp.Or(claimed[t], f.Name) != f.Name })
		for _, mediaType := range slices.Sorted(maps.Keys(claimed)) {
			if claimed[mediaType] == f.Name && !slices.Contains(types, mediaType) {
				types = append(types, mediaType)
			}
		}
		list = append(list, contract.Format{Name: f.Name, MediaTypes: types, Subtype: GRPCSubtype(f.Name)})
	}
	return list
}

func rules(w *workload.Workload) ([]contract.Rule, error) {
	var list []contract.Rule
	for _, name := range slices.Sorted(maps.Keys(w.Service.Rules)) {
		path, err := w.RulePath(name)
		if err != nil {
			return nil, err
		}
		rule := w.Service.Rules[name]
		rule.Path = name
		if enum := path.Last().Enum; enum != nil {
			rule.Enum = map[string]int32{}
			for _, value := range enum.Values {
				rule.Enum[value.Name] = value.Number
			}
		}
		list = append(list, rule)
	}
	return list, nil
}

// operationOf returns what an endpoint's name has after its method and route.
func operationOf(w *workload.Workload, p workload.Payload) string {
	for _, e := range w.Endpoints {
		if _, operation, found := strings.Cut(e.Name, p.Route+" "); found && e.Payload == p.Name && p.Route != "" {
			return operation
		}
	}
	return ""
}

// writeConfig puts the config and its data in dir. Only their owner can read them, since they hold
// the user's records, and may hold a password and a TLS key.
func writeConfig(dir string, w *workload.Workload, config *contract.Config) (string, error) {
	encoded, err := encodedData(w)
	if err != nil {
		return "", err
	}
	config.Data, config.Payloads = map[string]string{}, []contract.Payload{}
	for _, p := range w.Served {
		config.Payloads = append(config.Payloads, contract.Payload{
			Message: p.Message.Ident.Pascal, Data: map[string]string{}, Method: p.Method, Path: p.Route, Direction: p.Direction,
			Operation: operationOf(w, p),
		})
	}
	for i, name := range dataFormats {
		for j, content := range encoded[i] {
			path := filepath.Join(dir, fmt.Sprintf("data%d.%s", j, name))
			if j == 0 {
				config.Data[name] = path
			} else {
				config.Payloads[j-1].Data[name] = path
			}
			if err := os.WriteFile(path, content, 0o600); err != nil {
				return "", err
			}
		}
	}
	if err := writeSent(dir, w, config); err != nil {
		return "", err
	}
	text, err := json.Marshal(config)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "config.json")
	return path, os.WriteFile(path, text, 0o600)
}

func writeSent(dir string, w *workload.Workload, config *contract.Config) error {
	for i, p := range w.Served {
		if !config.AsSent || len(p.Sent) == 0 {
			continue
		}
		config.Payloads[i].Sent = filepath.Join(dir, fmt.Sprintf("sent%d.json", i))
		if err := os.WriteFile(config.Payloads[i].Sent, frames.Join(p.SentTexts()), 0o600); err != nil {
			return err
		}
	}
	return nil
}
