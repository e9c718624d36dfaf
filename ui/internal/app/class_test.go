package app_test

import (
	"encoding/base64"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// A classroom is a room with the samples. Each explorer handles its events only while the test waits on it.
type classroom struct {
	t       testing.TB
	room    *room.Room
	entries []host.Entry
}

func newClassroom(t testing.TB) classroom { return classroom{t, room.New(), tours(t)} }

func (c classroom) join(name, start string, role room.Role) *drive.Driver {
	c.t.Helper()
	visitor := room.Visitor{Name: name, ID: name}
	return drive.Start(c.t, app.Config{Entries: c.entries, Start: start, Room: c.room, Role: role, Visitor: visitor})
}

func (c classroom) guest(name string) *drive.Driver {
	return c.join(name, "", room.Guest).Resize(80, 24)
}

// begin gives a presenter, and a guest with a smaller window who sees their screen.
func (c classroom) begin(start string) (presenter, guest *drive.Driver) {
	c.t.Helper()
	presenter, guest = c.join("teacher", start, room.Presenter), c.guest("ana")
	presenter.Await("1 connected").Until("a frame for the guest", func() bool { return c.room.State().Frames[0].Size.Width == 80 })
	return presenter, guest.Await("Press any key")
}

func TestGuestsFollowBreakAwayAndRejoin(t *testing.T) {
	presenter, guest := newClassroom(t).begin("disks")
	guest.See("1/9 The goal", "following the presenter")
	presenter.See("1 connected · 1 following · 0 finished").Type(">>>>").Press("[")
	guest.Await("[L2 ").See("5/9").Lack("connected")

	guest.Press("Y").See("f rejoins", "[L2 ", "5/9").On("size", "200")
	presenter.Await("0 following").Press("4")
	guest.Press("f")
	presenter.Await("1 following")
	guest.Await("[4 Disks]").Press("E", "end", "ctrl+w").Type("module.disks.created").Press("esc").See("Solved")
	presenter.Await("1 finished")

	guest.Model.Close()
	presenter.Await("0 connected")
}

// Once the presenter's window is the guest's, the two screens differ only in their first and last rows.
func TestFollowersSeeWhatThePresenterSees(t *testing.T) {
	body := func(d *drive.Driver) string {
		rows := strings.Split(d.Screen(), "\n")
		return strings.Join(rows[1:len(rows)-1], "\n")
	}
	for _, test := range []struct{ name, sample, keys string }{
		{"an inner loop", "disks", "> > n enter n"},
		{"a template", "inventory", "> > down down"},
		{"a why chain", "secrets", "> > > > tab down"},
		{"a whole value", "secrets", "> > > > v"},
		{"a what-if", "basics", `= ctrl+u var.location="ASIA" enter`},
		{"the console", "basics", ": upper(var.location) enter"},
		{"an edit", "basics", "E #note"},
	} {
		t.Run(test.name, func(t *testing.T) {
			presenter, guest := newClassroom(t).begin(test.sample)
			before := body(guest)
			presenter.Press(strings.Fields(test.keys)...).Resize(80, 24)
			guest.Until(body(presenter), func() bool { return body(guest) == body(presenter) && body(guest) != before })
		})
	}
}

func TestFollowersSeeNoSecret(t *testing.T) {
	class := newClassroom(t)
	for n, entry := range class.entries {
		class.entries[n].OpenStep = func(step tour.Step) (*engine.Project, error) {
			project, err := entry.OpenStep(step)
			return project.Guarded(), err
		}
	}
	presenter, follower := class.begin("secrets")
	presenter.Type(">>>>>").Press("=", "ctrl+u").Type(`var.tokens = { deployer = "hunter2" }`).See("hunter2")
	follower.Await("var.tokens = …").Lack("hunter2")
	presenter.Press("enter")
	follower.Await("var.tokens set").Lack("hunter2")

	var clipboard strings.Builder
	guest := drive.Start(t, app.Config{Entries: class.entries, Room: class.room, Clipboard: &clipboard})
	guest.Press("o").See("the presenter's what-ifs")
	for _, key := range strings.Fields("esc v esc = esc 2 G o esc tab G o esc tab 3 6 U esc c enter 1 P") {
		guest.Lack("hunter2").Press(key)
	}
	guest.Press(":").Type("nonsensitive(var.tokens)").Press("enter").Lack("hunter2")
	encoded := strings.TrimSuffix(clipboard.String()[strings.LastIndex(clipboard.String(), ";")+1:], "\a")
	copied, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !strings.Contains(string(copied), "plan") || strings.Contains(string(copied), "hunter2") {
		t.Errorf("P copied %q, %v", copied, err)
	}
}

func TestBreakingAwayKeepsThePresentersWhatIfs(t *testing.T) {
	presenter, guest := newClassroom(t).begin("basics")
	set(presenter.Type(">>>"), `var.teams = ["ops"]`)
	guest.Await("var.teams set").Type(":").Type("join(\"+\", var.teams, [\"x\"])").Press("enter").See(`"ops+x"`)
	presenter.Lack("ops+x")
}

func TestEditsSurviveRejoiningAndReconnecting(t *testing.T) {
	class := newClassroom(t)
	presenter, guest := class.begin("basics")
	guest.Press("E", "end", "left").Type(`, "d`).Press("esc", "f")
	presenter.Await("1 following").Press("E").Type("#teacher")
	guest.Await("#teacher").Press("E").Lack("#teacher").Type("at").See(`"mobile", "dat]`)
	guest.Model.Close()

	class.guest("ben").Press("E").Lack(`"dat`)
	class.guest("ana").See("Welcome back", "Edit prod.tfvars").Type(`a"`).Press("ctrl+s").See("Solved")
}

func TestEditsOfAConnectionThatSeemsOpenAreOffered(t *testing.T) {
	class := newClassroom(t)
	first := class.join("ana", "basics", room.Guest).Press("E").Type("#one ")
	class.guest("ana").See("press R").Lack("#one").Press("R").Type("two ").See("#one two")
	first.Type("three").See("#one three")
}

func TestThePresenterSeesWhoIsStuck(t *testing.T) {
	class := newClassroom(t)
	presenter, follower := class.begin("basics")
	class.guest("cy").Press(">")
	ben := class.guest("ben").Press("E", "end", "left")
	for _, team := range []string{"a", "b", "c"} {
		ben.Type(`, "` + team + `"`).Press("ctrl+s")
	}
	presenter.Await("1 stuck").Press("C").On("ben", "6/8 Keep every team", "stuck", "3 failed checks").See("There should be buckets")
	presenter.Row("1", "following you").Row("cy", "basics 2/8")
	follower.Press("f").Lack("ben")
}

func TestThePresenterResumesAndConfirmsTheEnd(t *testing.T) {
	class := newClassroom(t)
	presenter, guest := class.begin("basics")
	set(presenter.Type(">>>"), `var.location = "ASIA"`).Model.Close()
	guest.Await("connection broke").See("4/8", "ASIA")

	presenter = class.join("teacher", "", room.Presenter).See("4/8").On("location", "ASIA")
	guest.Await("Press any key")
	presenter.Press("q").See("End the class for 1 guest?").Press("esc", "ctrl+c")
	if presenter.Quit || !class.room.State().Presenting {
		t.Fatal("the class ended without an answer")
	}
	presenter.Press("y")
	guest.Await("has ended the class").See("4/8").Lack("following")
}

// BenchmarkPresenting times one key of a presenter until each of 1,000 followers, in windows of many sizes, has rendered it.
func BenchmarkPresenting(b *testing.B) {
	class := newClassroom(b)
	presenter := class.join("teacher", "disks", room.Presenter).Resize(200, 60).Type(">>>>")
	guests := make([]*drive.Driver, 1000)
	for n := range guests {
		guests[n] = drive.StartBusy(b, app.Config{Entries: class.entries, Room: class.room, Renderer: drive.Renderer(termenv.ANSI256)})
		guests[n].Send(tea.WindowSizeMsg{Width: 80 + n*7%120, Height: 24 + n*3%36})
	}
	presenter.Await("1000 following")
	for round := 0; b.Loop(); round++ {
		tab := []string{"2", "1"}[round%2]
		presenter.Press(tab)
		for _, guest := range guests {
			guest.Until("the frame", func() bool { return strings.Contains(guest.Model.View(), "["+tab+" ") })
		}
	}
}

func TestKeysTypedAtOnceWhileFollowingAllCount(t *testing.T) {
	_, guest := newClassroom(t).begin("basics")
	guest.Type(">>>").See("4/8", "f rejoins")
}
