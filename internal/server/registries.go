package server

import (
	"errors"

	"whichwire/internal/runner"
	"whichwire/internal/service/contract"
	"whichwire/internal/workload"
)

func findLanguage(name string, _ []runner.Adapter) (runner.Language, error) {
	return runner.Language{Name: name}, nil
}

func referenceFormats() []contract.Format { return nil }

func encodeData(name string, _ *workload.Workload) ([]byte, error) {
	return nil, errors.New("no reference encoder for " + name)
}
