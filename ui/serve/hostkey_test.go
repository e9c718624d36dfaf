package serve_test

import (
	"os"
	"testing"
)

// The key was made by the first release, for this test only. It is public, so no server may use it.
func TestReleasedHostKeyStillOpens(t *testing.T) {
	const fingerprint = "SHA256:LbuqjOXBYARYTgy3z3q9mFTv3RSHIlfO32Lz5c+1vPY"
	key, err := os.ReadFile("testdata/test_only_host_key")
	must(t, err)
	// A checkout does not keep the mode that the server asks for, so it gets a copy.
	file := writeFile(t, t.TempDir(), "key", string(key))
	s := start(t, "--host-key", file)
	if s.fingerprint != fingerprint {
		t.Errorf("the fingerprint is %s, want %s", s.fingerprint, fingerprint)
	}
	s.connect("guest") // This checks that the server proves that key.
	if after, err := os.ReadFile(file); err != nil || string(after) != string(key) {
		t.Errorf("the key's file was changed (%v)", err)
	}
}
