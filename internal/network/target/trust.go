package target

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"whichwire/internal/input"
	"whichwire/internal/sys/badinput"
)

// Trust makes the certificates in a PEM file, and no others, vouch for the target. An empty name
// leaves that to the system's.
func (t *Target) Trust(file string) error {
	if file == "" {
		return nil
	}
	certificates, err := ReadCertificates(file)
	if err != nil {
		return err
	}
	t.RootCA, t.Roots = certificates, x509.NewCertPool()
	t.Roots.AppendCertsFromPEM([]byte(certificates))
	return nil
}

// ReadCertificates returns a PEM file's certificates, without any private key that lies beside them.
func ReadCertificates(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", input.Unreadable("--ca-cert "+file, err)
	}
	var certificates []byte
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
	}
	if certificates == nil {
		return "", badinput.Errorf("--ca-cert %s: it holds no certificate; give a PEM file, which has the line -----BEGIN CERTIFICATE-----", file)
	}
	return string(certificates), nil
}

// Transport is the package's Transport, with the target's certificates.
func (t *Target) Transport() *http.Transport {
	transport := Transport()
	transport.TLSClientConfig = &tls.Config{RootCAs: t.Roots}
	return transport
}

// Unanswered words the failure of a first request.
func (t *Target) Unanswered(err error) error {
	remedy := "check that the server is running, and its address"
	// gRPC keeps only the text of a handshake's error.
	if strings.Contains(err.Error(), "tls: failed to verify certificate") {
		remedy = "to trust a private certificate, give it, or its authority's, with --ca-cert FILE"
	}
	if _, misnamed := errors.AsType[x509.HostnameError](err); misnamed {
		remedy = "use a name in the URL that the certificate has"
	}
	return fmt.Errorf("%s: no answer: %s; %s", t, t.Redact(err.Error()), remedy)
}
