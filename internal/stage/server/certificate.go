package server

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"sync"
	"time"

	"whichwire/internal/sys/badinput"
	"whichwire/runners/go/server/contract"
)

// certificate returns the user's certificate, one made for this run, or nil where TLS is off.
func certificate(options Options) (*contract.TLS, error) {
	switch {
	case options.CertFile != "" || options.KeyFile != "":
		return readCertificate(options.CertFile, options.KeyFile)
	case options.TLS && options.Listen == "" && cmp.Or(options.GRPCListen, ":0") == ":0":
		return loopbackCertificate()
	case options.TLS:
		return makeCertificate(options.Listen, options.GRPCListen)
	default:
		return nil, nil
	}
}

// loopbackCertificate is one for every service of a run, since a browser must start again to trust another.
var loopbackCertificate = sync.OnceValues(func() (*contract.TLS, error) { return makeCertificate() })

func readCertificate(certFile, keyFile string) (*contract.TLS, error) {
	if certFile == "" || keyFile == "" {
		return nil, badinput.Errorf("--tls-cert and --tls-key go together; give both, or only --tls for a made certificate")
	}
	chain, err := os.ReadFile(certFile)
	if err != nil {
		return nil, badinput.Errorf("--tls-cert: %w", err)
	}
	key, err := os.ReadFile(keyFile)
	if err != nil {
		return nil, badinput.Errorf("--tls-key: %w", err)
	}
	if _, err := tls.X509KeyPair(chain, key); err != nil {
		return nil, badinput.Errorf("%s and %s: %w; give a PEM certificate and its key", certFile, keyFile, err)
	}
	return &contract.TLS{Certificate: string(chain), Key: string(key)}, nil
}

// makeCertificate signs its own certificate, for loopback and the hosts in addresses.
func makeCertificate(addresses ...string) (*contract.TLS, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "whichwire"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(0, 3, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	for _, address := range addresses {
		host, _, _ := net.SplitHostPort(address)
		if ip := net.ParseIP(host); ip != nil && !ip.IsUnspecified() {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else if ip == nil && host != "" {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return &contract.TLS{
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		Key:         string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})),
	}, nil
}
