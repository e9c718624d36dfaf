package editor

import (
	"slices"
	"testing"
)

func TestCommand(t *testing.T) {
	for setting, want := range map[string][]string{
		"vim":                {"vim", "+7", "/m/a b.tf"},
		"code --wait":        {"code", "--wait", "--goto", "/m/a b.tf:7"},
		`"/my apps/subl" -w`: {"/my apps/subl", "-w", "/m/a b.tf:7"},
		"":                   nil,
		`vim "`:              nil,
	} {
		got, err := Command(setting, "/m/a b.tf", 7)
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gave %q, %v", setting, got, err)
		}
	}
}
