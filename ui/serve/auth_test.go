package serve_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func TestRefusesToStart(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TFPEEL_PASSPHRASE", "")
	_, key := newKey(t)
	keys, junk, blank := writeFile(t, dir, "keys", key), writeFile(t, dir, "junk", "junk\n"), writeFile(t, dir, "blank", "\n")
	for _, test := range []struct {
		want string
		args []string
	}{
		{"other machines could reach :0", []string{"--listen", ":0"}},
		{"other machines could reach 0.0.0.0:0", []string{"--listen", "0.0.0.0:0"}},
		{"other machines could reach", []string{"--listen", ":0", "--presenter-key", keys}},
		{"--listen takes HOST:PORT", []string{"--listen", "23234"}},
		{"no usable public key", []string{"--authorized-keys", junk}},
		{"cannot read the keys", []string{"--authorized-keys", keys + "-absent"}},
		{"is empty", []string{"--passphrase-file", blank}},
		{"cannot go with keys", []string{"--public", "--authorized-keys", keys}},
		{"above zero", []string{"--max-guests", "0"}},
		{"host key", []string{"--host-key", junk}},
		{"no .tf or .tofu files", []string{dir}},
		{"absent.tfvars", []string{"-var-file=absent.tfvars"}},
	} {
		var output bytes.Buffer
		args := append([]string{"serve", "--listen", "127.0.0.1:0", "--host-key", filepath.Join(dir, "key")}, test.args...)
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if status := cli.Run(ctx, args, &output, &output); status != 2 || !strings.Contains(output.String(), test.want) {
			t.Errorf("%q: exit %d, want 2 and %q:\n%s", test.args, status, test.want, &output)
		}
		cancel()
	}
}

func TestHostKeyIsMadeOnceInTheConfigurationFolder(t *testing.T) {
	home, working := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	t.Chdir(working)
	first := start(t, "--host-key=")
	first.stop()
	if second := start(t, "--host-key="); second.fingerprint != first.fingerprint {
		t.Error("the host key changed between two starts")
	}
	dir, err := os.UserConfigDir()
	must(t, err)
	info, err := os.Stat(filepath.Join(dir, "tfpeel", "host_ed25519"))
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key's mode is %v", info.Mode())
	}
	if litter, _ := os.ReadDir(working); len(litter) > 0 {
		t.Errorf("the working folder holds %v", litter)
	}
}

func TestAuthorizedKeys(t *testing.T) {
	listed, line := newKey(t)
	restricted, restrictedLine := newKey(t)
	stranger, _ := newKey(t)
	s := start(t, "--authorized-keys", writeFile(t, t.TempDir(), "keys", "# team\nnot a key\nfrom=\"10.0.0.1\" "+restrictedLine+line))
	s.log.await(t, 0, "keys:2 is passed over")
	for name, auth := range map[string][]ssh.AuthMethod{
		"nothing":            nil,
		"a stranger's key":   {ssh.PublicKeys(stranger)},
		"a key with options": {ssh.PublicKeys(restricted)},
		"an empty password":  {ssh.Password("")},
		"an unproven key":    {ssh.PublicKeys(impostor{stranger, listed.PublicKey()})},
	} {
		if _, err := s.dial("guest", auth...); err == nil {
			t.Errorf("%s got in", name)
		}
	}
	openTerminal(t, s.connect("ann", ssh.PublicKeys(stranger, listed)), "").sees("inventory").press("\x03").exits(0)
	s.log.await(t, 0, " left after ")
	if log := s.log.String(); !strings.Contains(log, `"ann" from 127.0.0.1:`) || !strings.Contains(log, " joined") {
		t.Errorf("the log is:\n%s", log)
	}
}

// An impostor offers a public key whose private half it lacks.
type impostor struct {
	own     ssh.Signer
	claimed ssh.PublicKey
}

func (i impostor) PublicKey() ssh.PublicKey { return i.claimed }

func (i impostor) Sign(random io.Reader, data []byte) (*ssh.Signature, error) {
	return i.own.Sign(random, data)
}

// A quitter offers a public key, and gives up when asked to prove it.
type quitter struct{ claimed ssh.PublicKey }

func (q quitter) PublicKey() ssh.PublicKey { return q.claimed }

func (quitter) Sign(io.Reader, []byte) (*ssh.Signature, error) { return nil, io.ErrUnexpectedEOF }

func TestPassphrase(t *testing.T) {
	t.Setenv("TFPEEL_PASSPHRASE", "from the environment")
	start(t).connect("guest", ssh.Password("from the environment"))

	s := start(t, "--passphrase-file", writeFile(t, t.TempDir(), "room", "open sesame\n"))
	guesses := func(wrong int) ssh.AuthMethod {
		return ssh.RetryableAuthMethod(ssh.PasswordCallback(func() (string, error) {
			if wrong--; wrong >= 0 {
				return "from the environment", nil
			}
			return "open sesame", nil
		}), 10)
	}
	s.connect("guest", guesses(2))
	if _, err := s.dial("guest", guesses(3)); err == nil {
		t.Error("a fourth guess got in")
	}
	if _, err := s.dial("guest"); err == nil {
		t.Error("no passphrase got in")
	}
	if log := s.log.String(); strings.Contains(log, "sesame") || strings.Contains(log, "from the environment") {
		t.Errorf("the log holds a passphrase:\n%s", log)
	}
}

func TestOnlyAProvenKeyPresents(t *testing.T) {
	key, line := newKey(t)
	stranger, _ := newKey(t)
	dir := t.TempDir()
	keys := writeFile(t, dir, "presenter", line)
	s := start(t, "--presenter-key", keys, "--passphrase-file", writeFile(t, dir, "room", "word"))
	for name, auth := range map[string][]ssh.AuthMethod{
		"the passphrase":                 {ssh.Password("word")},
		"another key":                    {ssh.PublicKeys(stranger)},
		"an offered key, and the phrase": {ssh.PublicKeys(quitter{key.PublicKey()}), ssh.Password("word")},
	} {
		if _, err := s.dial("presenter", auth...); err == nil {
			t.Errorf("%s got in as the presenter", name)
		}
	}
	openTerminal(t, s.connect("guest", ssh.PublicKeys(key)), "").sees("inventory")
	if strings.Contains(s.log.String(), "presenting") {
		t.Errorf("a guest presents:\n%s", s.log)
	}
	openTerminal(t, s.connect("presenter", ssh.PublicKeys(key)), "")
	s.log.await(t, 0, "presenting, joined")

	if _, err := start(t, "--presenter-key", keys).dial("presenter"); err == nil {
		t.Error("in an open room, no key got in as the presenter")
	}
}

func TestKeysAreReadAgain(t *testing.T) {
	ann, annLine := newKey(t)
	bob, bobLine := newKey(t)
	dir := t.TempDir()
	s := start(t, "--authorized-keys", writeFile(t, dir, "keys", strings.TrimSpace(annLine)+" ann@laptop\r\n"))
	g := openTerminal(t, s.connect("guest", ssh.PublicKeys(ann)), "").sees("inventory")
	s.log.await(t, 0, "with the key "+ssh.FingerprintSHA256(ann.PublicKey())+" ann@laptop joined")
	writeFile(t, dir, "keys", bobLine)
	s.connect("guest", ssh.PublicKeys(bob))
	if _, err := s.dial("guest", ssh.PublicKeys(ann)); err == nil {
		t.Error("a removed key got in")
	}
	g.sees("no longer authorized").exits(1)
	if _, err := g.client.NewSession(); err == nil {
		t.Error("a removed key's connection started another program")
	}
	must(t, os.Remove(filepath.Join(dir, "keys")))
	if _, err := s.dial("guest", ssh.PublicKeys(bob)); err == nil {
		t.Error("with no file of keys, someone got in")
	}
}

func TestAnAddressCannotGuessForEver(t *testing.T) {
	s := start(t, "--passphrase-file", writeFile(t, t.TempDir(), "room", "word"))
	for range 50 {
		if _, err := s.dial("guest", ssh.Password("typo")); err == nil {
			t.Fatal("a wrong passphrase got in")
		}
	}
	seated := s.connect("guest", ssh.Password("word"))
	eventually(t, "the address was refused", func() bool {
		_, err := s.dial("guest", ssh.Password("guess"))
		return err != nil && strings.Contains(s.log.String(), "too many wrong passphrases")
	})
	openTerminal(t, seated, "").sees("inventory")
}
