package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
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
				d.See(fmt.Sprintf("%d/%d %s", n+1, len(entry.Tour.Steps)+1, step.Title), words[len(words)-1])
				place := class.State().Position
				if step.Layer != tour.LastLayer && place.Layer != step.Layer {
					t.Errorf("%q is at layer %d", step.Title, place.Layer)
				}
				// A secret hides its own parts, so the cursor stops at the whole of it.
				at, wanted := spelling(place.Address), spelling(step.Address)
				if step.View == view.Instances && !strings.HasPrefix(at, wanted) && at+".token" != wanted {
					t.Errorf("%q is at %s, not %s", step.Title, place.Address, step.Address)
				}
				d.Press(">")
			}
			d.See("Exercise", "Not yet").Press("H").See("Hint:").Press("S").See("✔ Solved")
			d.Press("esc", "z").See("Not yet")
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
	d := drive.Start(t, app.Config{Entries: tours(t)}).On("disks", "Turn lists").Type("ansible")
	d.Press("enter").See("inventory/first-attempt", "1/8").Press("m", "enter").See("disks/first-attempt")
	drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(sample.FS(), "disks", "lost.tfvars")}}).See("Cannot open", "lost.tfvars")
}

func TestGuestsFollowBreakAwayAndRejoin(t *testing.T) {
	class := room.New()
	presenter := drive.Start(t, app.Config{Entries: tours(t), Start: "disks", Room: class, Role: room.Presenter})
	guest := drive.Start(t, app.Config{Entries: tours(t), Room: class}).Resize(80, 24)
	guest.Await("1/9 The goal").See("following the presenter")
	presenter.Await("1 connected · 1 following · 0 finished").Type(">>>>").Press("[")
	guest.Await("[L2 ").See("5/9").On("size", "200")

	guest.Press("2").See("f rejoins")
	presenter.Await("0 following").Press("4")
	guest.Press("f").Await("[4 Disks]").Press("E", "esc", "S").See("Solved")
	presenter.Await("1 finished")

	guest.Model.Close()
	presenter.Await("0 connected")
}
