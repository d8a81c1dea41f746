// Package server starts a workload's service, in any language that has one, as a process of its own.
package server

import (
	"crypto/x509"
	"io"
	"time"

	"whichwire/internal/network/link"
	"whichwire/internal/results"
	"whichwire/internal/runner"
	"whichwire/internal/sys/progress"
)

// Options choose how the service runs. The zero value is Go, plain HTTP on a free loopback port, no
// gRPC, the memory store and each format's default library.
type Options struct {
	Language string
	Listen   string
	// GRPCListen turns gRPC on. Port 0 picks a free port.
	GRPCListen string
	// TLS serves HTTPS, with a certificate made for this run.
	TLS bool
	// CertFile and KeyFile serve HTTPS with the user's own certificate instead.
	CertFile, KeyFile string
	// Libraries picks the implementation of each library's format.
	Libraries []string
	// Objects is results.Plain, the default, or results.Generated.
	Objects string
	// Stream is for a caller that reads no Server-Timing, so that a framework may stream as it usually does.
	Stream bool
	// Codings replace the server's default level, or library, for their compressions.
	Codings []results.Coding
	// Light is runner.Request's.
	Light bool
	// Proxy names a hop to start in front of the service, on a free loopback port. It then does the TLS and
	// the compressing, with Codings alone. Its CPU counts as the service's, but its time isn't in Server-Timing.
	Proxy string
	// ETag and AsSent are the switches of contract.Config.
	ETag, AsSent bool
	Store        string
	Router       string
	// Floor answers the same routes with no codec: each reply is encoded once and kept, and request
	// bodies are read and dropped.
	Floor bool

	// Network, where it is emulated, lies in front of both ports. Seed decides which packets it loses.
	Network link.Network
	Seed    uint64

	// MaxBodyBytes, MaxMemoryBytes and ClientTimeout replace the default limits; see contract.Limits.
	MaxBodyBytes   int
	MaxMemoryBytes int64
	ClientTimeout  time.Duration
	// Log receives the service's log, which LogRequests extends to every request.
	Log         io.Writer
	LogRequests bool

	// PageDir is a folder for the service's page and certificate. With one, local web apps may call the service too.
	PageDir string

	Adapters []runner.Adapter
	Progress progress.Func
}

// Info describes a running service.
type Info struct {
	// URL has no trailing slash. Plain HTTP also takes HTTP/2 with prior knowledge.
	URL         string
	GRPCAddress string
	// Roots verifies the certificate, where TLS is on.
	Roots *x509.CertPool
	// Certificate is that certificate, in PEM.
	Certificate string
	// PageURL and CertificateFile come with Options.PageDir. A server of the user's own may have no page.
	PageURL, CertificateFile string
	PID                      int
	// Source is the folder where the user can read the generated code.
	Source string
	// Libraries holds every library that the service could use, and Chosen maps each format that it
	// serves to the library in use.
	Libraries []runner.Library
	Chosen    map[string]string
	// Operations, Transports and Compressions are what this language's server offers.
	Operations, Transports, Compressions []string
	// Features are the optional parts of the config that it honours, such as contract.FeatureObjects.
	Features []string
}
