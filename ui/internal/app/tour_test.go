package app_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

func tours(t testing.TB) []host.Entry {
	t.Helper()
	var entries []host.Entry
	for _, name := range sample.Names() {
		entries = append(entries, drive.Tour(t, sample.FS(), name))
	}
	return entries
}

func TestEveryTourPlaysToItsEnd(t *testing.T) {
	for _, entry := range tours(t) {
		t.Run(entry.Name, func(t *testing.T) {
			class := room.New()
			d := drive.Start(t, app.Config{Entries: []host.Entry{entry}, Room: class, Role: room.Presenter}).Resize(80, 24)
			for n, step := range entry.Tour.Steps {
				words := strings.Fields(step.Text)
				d.See(fmt.Sprintf("%d/%d %s", n+1, len(entry.Tour.Steps), step.Title), words[len(words)-1])
				place := class.State().Position
				if step.Layer != tour.LastLayer && place.Layer != step.Layer {
					t.Errorf("%q is at layer %d", step.Title, place.Layer)
				}
				// A secret hides its own parts, so the cursor stops at the whole of it.
				at, wanted := spelling(place.Address), spelling(step.Address)
				if step.View == view.Instances && !strings.HasPrefix(at, wanted) && at+".token" != wanted {
					t.Errorf("%q is at %s, not %s", step.Title, place.Address, step.Address)
				}
				if step.Exercise != nil {
					d.See("Not yet").Press("H").See("Hint:", words[len(words)-1]).Press("S", "y").See("✔ Solved")
					d.Press("esc", "z").See("Not yet")
				}
				d.Press(">")
			}
			d.See("This is the last step")
		})
	}
}

// spelling makes .name and ["name"] the same.
func spelling(address string) string {
	return strings.NewReplacer(`["`, ".", `"]`, "").Replace(address)
}

func TestWanderingOffAndResuming(t *testing.T) {
	d := drive.Start(t, app.Config{Entries: tours(t), Start: "secrets"}).Type(">>>>").See("5/9 Who won?").On("labels", "eu-west")
	d.Press("{", "2").See("5/9").Press(".").On("labels", "eu-west")
	d.Press("T").Lack("Who won?").Press("<").See("4/9")
}

func TestSolvingAnExerciseByHand(t *testing.T) {
	d := drive.Start(t, app.Config{Entries: tours(t), Start: "disks"}).Press("E").See("Edit main.tf", "Not yet")
	d.Press("end", "ctrl+w").Type("module.disks.(").Press("ctrl+s").Row("Not yet: main.tf:")
	d.Press("backspace").Type("oops").Press("ctrl+z").Lack("oops").Type("created").Press("esc").See("✔ Solved").Lack("Edit main.tf")
	d.Press("4").See("by reference").Press("E").See("module.disks.created")
}

func TestAFileWithASecretCannotBeEdited(t *testing.T) {
	entry := drive.Tour(t, sample.FS(), "secrets")
	entry.Tour.Steps[len(entry.Tour.Steps)-1].Exercise.File = "shared.tfvars"
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("E").See("shared.tfvars holds a secret").Lack("Edit shared")
}

func TestPicker(t *testing.T) {
	d := drive.Start(t, app.Config{Entries: tours(t)}).On("basics", "Start here").Type("ansible")
	d.Press("enter").See("inventory/first-attempt", "1/8").Press("m", "enter").See("1/8 One block")
	drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(sample.FS(), "disks", "lost.tfvars")}}).See("Cannot open", "lost.tfvars")
}

// lesson opens the first sample on its first exercise, with the caret after "mobile".
func lesson(t *testing.T) *drive.Driver {
	t.Helper()
	return drive.Start(t, app.Config{Entries: tours(t), Start: "basics"}).Resize(80, 24).Press("E", "end", "left")
}

func TestEditsSurviveMovingBetweenSteps(t *testing.T) {
	d := lesson(t).Type(`, "dat`).Press("esc", ">", "E").See("8/8", "Edit main.tf").Type("#mine ").Press("esc", "<", "<", "<")
	d.Lack("edited").Press("E").See("6/8", "prod.tfvars edited").Press("ctrl+z").Type(`a"`).Press("ctrl+s").See(`"mobile", "data"]`, "Solved")
	d.Press("esc", ".").See("Solved", "> to go on").Press("m").Type("disks").Press("enter", "m", "enter").Type(">>>>>>>").Press("E").See("#mine")
}

func TestTheEditorKeepsItsPlace(t *testing.T) {
	d := drive.Start(t, app.Config{Entries: tours(t), Start: "basics"}).Type(">>>>>>>").Press("E", "pgup", "end", "esc", "2", "E")
	d.Type(" #here").See(`"team" { #here`, "1 ┃")
}

func TestTheEditorShowsTheWholeErrorAndTheTask(t *testing.T) {
	d := lesson(t).Type(` "data"`).Press("esc", "H", "T", "E")
	d.See("Missing item separator", "Expected a comma to mark the beginning of the next item.", "Prod needs buckets", "Hint:", `"mobile" "data"`)
}

func TestTheSolutionAsksFirstAndCanBeTakenBack(t *testing.T) {
	d := lesson(t).Type(`, "mine"`).Press("esc", "S").See("Show the solution?").Press("esc").See("Not yet")
	d.Press("S", "y").See("Solved").Lack(`"mine"]`).Press("esc", "z", "<", ">").See("Not yet").Press("E").See(`"mine"]`)
}

func TestQuittingAsksFirstOnceThereIsAnEdit(t *testing.T) {
	d := lesson(t).Type(", 1").Press("ctrl+c").See("edits would be lost").Press("n").See(`"mobile", 1]`).Press("ctrl+c")
	if d.Quit {
		t.Fatal("it quit without an answer")
	}
	d.Press("ctrl+c").Until("it quits", func() bool { return d.Quit })
	d = lesson(t).Press("ctrl+c")
	d.Until("it quits with nothing to lose", func() bool { return d.Quit })
}

func TestTheInventoryRefusesPositionsAsKeys(t *testing.T) {
	entry := drive.Tour(t, sample.FS(), "inventory")
	task := entry.Tour.Steps[len(entry.Tour.Steps)-1].Exercise
	task.Solution[0].With, task.Solution[1].With = "for_each = { for i, n in var.names : i => n }", "each.value"
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("E", "esc", "S", "y").See("Not yet: Each server's key should be its name")
}

func TestATourWithNoExercise(t *testing.T) {
	entry := drive.Tour(t, sample.FS(), "basics")
	entry.Tour.Steps = entry.Tour.Steps[:2]
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("E").See("no exercise").Press(">", ">").See("2/2", "the last step")
}

func TestATourReloadsAsItIsSaved(t *testing.T) {
	dir, plain := onDisk(t)
	save := func(steps string) {
		if err := os.WriteFile(filepath.Join(dir, tour.FileName), []byte("format = 2\ntitle = \"T\"\nsummary = \"S\"\n"+steps), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	find := func(context.Context) ([]host.Entry, error) {
		entry, err := catalog.WithTour(os.DirFS(dir), engine.Options{Dir: "."})
		if err == nil {
			entry.Host, entry.Tour.File = plain.Host, tour.FileName
		}
		return []host.Entry{entry}, err
	}
	const first, second = "step \"One\" { text = \"first\" }\n", "step \"Two\" { text = \"second\" }\n"
	save(first + second)
	entries, err := find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	d := drive.Start(t, app.Config{Entries: entries, Find: find}).Press(">")
	save(first + `step "Two" { text = "rewritten" }`)
	d.Await("rewritten").See("2/2")
	save(first + `step "Two" {`)
	d.Await("tour.hcl:5").See("rewritten")
	save(second + first + `step "Two" { text = "rewritten" }`)
	d.Await("3/3").Lack("tour.hcl:5")
}
