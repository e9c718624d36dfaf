// Package recent remembers, from one run to the next, what the user last opened in a folder.
package recent

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
)

// Choice is a root module and one of its environments.
type Choice struct {
	Root        string `json:"root"`
	Environment string `json:"environment"`
}

// File holds one Choice. The empty File remembers nothing.
type File string

// For gives the file for a folder, in the user's state folder.
func For(folder string) File {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	sum := sha256.Sum256([]byte(folder))
	return File(filepath.Join(state, "tfpeel", "recent", hex.EncodeToString(sum[:8])+".json"))
}

// Read gives the zero Choice if the file is missing or spoiled, since a choice is only a suggestion.
func (f File) Read() (choice Choice) {
	text, err := os.ReadFile(string(f))
	if err != nil || json.Unmarshal(text, &choice) != nil {
		return Choice{}
	}
	return choice
}

// Write replaces the choice.
func (f File) Write(choice Choice) error {
	text, err := json.Marshal(choice)
	if err != nil || f == "" {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(string(f), text, 0o600)
}
