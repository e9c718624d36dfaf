package funcs

import (
	"os"
	"strings"
	"testing"
)

// A recording is a call and the real program's answer, from a line of testdata.
type recording struct{ call, answer string }

func recordings(t *testing.T, program string) []recording {
	t.Helper()
	data, err := os.ReadFile("testdata/" + program + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for line := range strings.Lines(string(data)) {
		if call, answer, ok := strings.Cut(strings.TrimSpace(line), "  =>  "); ok {
			all = append(all, recording{call, answer})
		}
	}
	return all
}

func TestRecordedAnswers(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			ctx := scope(Options{Files: sampleFiles(), Tofu: program == "tofu"})
			for _, r := range recordings(t, program) {
				if got := outcome(t, ctx, r.call); got != r.answer {
					t.Errorf("%s: got %s, want %s", r.call, got, r.answer)
				}
			}
		})
	}
}

func TestEveryFunctionIsRecorded(t *testing.T) {
	called := map[string]bool{}
	for _, r := range append(recordings(t, "terraform"), recordings(t, "tofu")...) {
		name, _, _ := strings.Cut(r.call, "(")
		called[name] = true
	}
	for _, opts := range []Options{{}, {Tofu: true}} {
		for name := range Table(opts) {
			if !called[name] {
				t.Errorf("no recorded call of %s", name)
			}
		}
	}
}
