package serve

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A keyFile is a file in the authorized_keys format, which may change while the server runs. A nil one has no keys.
type keyFile struct {
	name string
	log  *log.Logger

	mu     sync.Mutex
	readAt time.Time
	text   []byte
	// comments holds each key's comment, by its wire form.
	comments map[string]string
}

func openKeys(name string, log *log.Logger) (*keyFile, error) {
	if name == "" {
		return nil, nil
	}
	f := &keyFile{name: name, log: log}
	return f, f.read()
}

// read skips a line that is malformed, and one with options, which it could not honour.
// It fails once for each change that leaves no key, and a file that cannot be read has none.
func (f *keyFile) read() error {
	text, err := os.ReadFile(f.name)
	if f.readAt = time.Now(); f.comments != nil && bytes.Equal(text, f.text) {
		return nil
	}
	f.text, f.comments = text, map[string]string{}
	if err != nil {
		return fmt.Errorf("cannot read the keys: %w", err)
	}
	for i, line := range bytes.Split(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		switch key, comment, options, _, err := gossh.ParseAuthorizedKey(line); {
		case err != nil:
			f.log.Printf("%s:%d is passed over: it is not a public key", f.name, i+1)
		case len(options) > 0:
			f.log.Printf("%s:%d is passed over: key options are not supported", f.name, i+1)
		default:
			f.comments[string(key.Marshal())] = comment
		}
	}
	if len(f.comments) == 0 {
		return fmt.Errorf("there is no usable public key in %s", f.name)
	}
	return nil
}

// find gives a key's fingerprint and comment, or "" if it is not listed. It reads the file unless it did within maxAge.
func (f *keyFile) find(key ssh.PublicKey, maxAge time.Duration) string {
	if f == nil || key == nil {
		return ""
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.readAt) >= maxAge {
		if err := f.read(); err != nil {
			f.log.Print(err)
		}
	}
	comment, listed := f.comments[string(key.Marshal())]
	if !listed {
		return ""
	}
	return strings.TrimSpace(gossh.FingerprintSHA256(key) + " " + comment)
}
