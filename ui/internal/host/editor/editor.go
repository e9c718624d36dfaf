// Package editor builds the command that opens the user's editor at a line.
package editor

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/anmitsu/go-shlex"
)

// Command gives the program and its arguments. Setting is the value of $VISUAL
// or $EDITOR. No shell is involved, so a file's name is only ever a name.
func Command(setting, file string, line int) ([]string, error) {
	words := []string{setting}
	if _, err := exec.LookPath(setting); err != nil {
		// It is not one program with spaces in its path, so it has arguments.
		if words, err = shlex.Split(setting, runtime.GOOS != "windows"); err != nil {
			return nil, fmt.Errorf("cannot read the editor setting %q: %w", setting, err)
		}
	}
	if len(words) == 0 {
		return nil, errors.New("set $VISUAL or $EDITOR to edit files from here")
	}
	words[0] = strings.Trim(words[0], `"`)
	number := strconv.Itoa(max(line, 1))
	switch name := filepath.Base(words[0]); strings.TrimSuffix(name, filepath.Ext(name)) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return append(words, "--goto", file+":"+number), nil
	case "subl", "zed", "hx", "helix":
		return append(words, file+":"+number), nil
	case "idea", "goland", "pycharm", "kate", "mate":
		return append(words, "--line", number, file), nil
	case "notepad", "open":
		return append(words, file), nil
	}
	return append(words, "+"+number, file), nil
}
