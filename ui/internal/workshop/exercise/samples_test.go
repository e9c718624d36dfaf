package exercise_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Each answer is the first solution block's text replaced by a likely mistake, after the other blocks are applied.
func TestSampleExercisesRefuseWrongAnswers(t *testing.T) {
	for _, test := range []struct {
		sample      string
		number      int
		wrong, says string
	}{
		{"basics", 1, `"data"`, `It is "data,web".`},
		{"basics", 1, `"data", "moblie"`, "moblie"},
		{"basics", 1, "\"mobile\"]\nteems = [\"data\"", "teems"},
		{"basics", 2, `toset(["mobile", "web"])`, "Without prod.tfvars"},
		{"basics", 2, `setunion(var.teams, ["data"])`, "same teams"},
		{"basics", 2, `var.teems`, "teems"},
		{"disks", 1, `disks = { for key, disk in local.volumes : key => disk }`, "wait"},
		{"disks", 1, `disks = { for key in ["search-0", "search-1", "search-2", "queue-0"] : key => module.disks.created[key] }`, "globex"},
		{"egress", 1, `[for p in ["53/UDP", "53/TCP", "8080/TCP", "443/TCP"] : { port = split("/", p)[0], protocol = split("/", p)[1] }]`, "Without dns.tfvars"},
		{"egress", 1, `[for port in each.value.ports : { port = port, protocol = "TCP" }]`, "both UDP and TCP"},
		{"environments", 1, "true", "dev should stay"},
		{"environments", 1, `var.environment != "dev"`, "staging should stay"},
		{"inventory", 1, `for_each = toset(["web", "cache", "db"])`, "Without cache.tfvars"},
		{"secrets", 1, `merge(try(var.by_cluster[id], {}), base)`, "eu-live.tfvars"},
		{"secrets", 1, `merge(base, { server = "https://eu-live.example.com", namespace = id == "auditor" ? "audit" : "live" })`, "Without eu-live.tfvars"},
	} {
		entry := drive.Tour(t, sample.FS(), test.sample)
		at := slices.IndexFunc(entry.Tour.Steps, func(s tour.Step) bool { return s.Exercise != nil && s.Exercise.Number == test.number })
		step := entry.Tour.Steps[at]
		task := *step.Exercise
		task.Solution = slices.Clone(task.Solution)
		task.Solution[0].With = test.wrong

		project, err := entry.OpenInputs(step)
		must(t, err)
		text, err := exercise.Text(t.Context(), project, task.File)
		must(t, err)
		text, err = task.Solve(text)
		must(t, err)
		project, err = project.WithEdit(task.File, text)
		must(t, err)
		failures, err := exercise.Check(t.Context(), project, &task, entry.OpenInputs)
		must(t, err)
		if len(failures) == 0 || !strings.Contains(failures[0].Text, test.says) {
			t.Errorf("%s: %s gives %+v, want %q first", test.sample, test.wrong, failures, test.says)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
