package server_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"whichwire/internal/sys/child"
	"whichwire/internal/testkit/testenv"
)

// mongod is a MongoDB server of the test's own, on loopback.
type mongod struct {
	// Address is HOST:PORT.
	Address string

	argv []string
	log  string
	cmd  *exec.Cmd
	kill context.CancelFunc
}

// startMongod runs a server until the test ends.
func startMongod(t testing.TB) *mongod {
	t.Helper()
	program, dir := testenv.Tool(t, "mongod"), t.TempDir()
	free, err := child.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	m := &mongod{Address: free.String(), log: filepath.Join(dir, "mongod.log")}
	_, port, _ := net.SplitHostPort(m.Address)
	m.argv = []string{program, "--dbpath", dir, "--port", port, "--bind_ip", "127.0.0.1", "--nounixsocket", "--logpath", m.log,
		"--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false"}
	t.Cleanup(m.Kill)
	m.Restart(t)
	return m
}

// Kill ends the server with no warning.
func (m *mongod) Kill() {
	if m.cmd != nil {
		m.kill()
		_ = m.cmd.Wait()
		m.cmd = nil
	}
}

// Restart starts a killed server again, on the same data and port.
func (m *mongod) Restart(t testing.TB) {
	t.Helper()
	ctx, kill := context.WithCancel(context.Background())
	m.cmd, m.kill = child.Command(ctx, nil, m.argv...), kill
	if err := m.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if conn, err := net.Dial("tcp", m.Address); err == nil {
			_ = conn.Close()
			return
		}
	}
	log, _ := os.ReadFile(m.log)
	t.Fatalf("mongod didn't start:\n%s", log[max(0, len(log)-2000):])
}
