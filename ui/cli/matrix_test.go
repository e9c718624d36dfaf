package cli

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGuestHasTheMatrixCommand(t *testing.T) {
	t.Chdir(filepath.Join(plantSecrets(t), "app"))
	entry := plantedEntry(t, &call{}, true)
	for line, want := range map[string]string{
		"matrix":                "differences",
		"matrix --env=prod,dev": "prod, dev",
		"matrix --env=qa":       `no environment "qa"`,
	} {
		var said bytes.Buffer
		(&call{}).answerGuest(t.Context(), entry, strings.Fields(line), &said, &said)
		if !strings.Contains(said.String(), want) {
			t.Errorf("%s gave %s", line, &said)
		}
		lacksMark(t, secretMark, line, said.String())
	}
}
