package app_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// visitEverything calls look on every row of every view, and on each page that a row leads to.
func visitEverything(d *drive.Driver, look func()) {
	press := func(keys ...string) {
		for _, key := range keys {
			d.Press(key)
			look()
		}
	}
	for _, tab := range []string{"1", "2", "3", "4", "5", "6"} {
		press(tab, "g")
		for range 10 {
			if tab == "1" {
				press("l")
			}
			press("v", tab, "u", tab, "o", tab, "y", "=", "esc", "tab", "G", "tab", "esc", "esc", "[", "]", tab, "j")
		}
	}
	press("U", "1", "c", "enter", "enter", "j", "1", "2", "a", "1")
}

func TestSecretsStayMaskedInEveryView(t *testing.T) {
	const secret = "hunter2"
	var clipboard strings.Builder
	d := drive.Start(t, app.Config{Clipboard: &clipboard, Entries: []host.Entry{drive.Entry(drive.FS(map[string]string{
		"main.tf": `
variable "token" {
  sensitive = true
  default   = "hunter2-default"
}
locals { header = "Bearer ${var.token}" }
resource "google_compute_instance" "vm" {
  name     = var.token
  metadata = { header = local.header }
}
resource "acme_thing" "broken" { size = tonumber(var.token) }`,
		"a.tfvars": `token = "hunter2-a"`,
		"b.tfvars": `token = "hunter2-b"`,
	}), ".", "a.tfvars", "b.tfvars")}})
	d.See("(sensitive)")
	visitEverything(d, func() { d.Lack(secret) })
	d.Type(":upper(var.token)").Press("enter").See("(sensitive)").Lack(strings.ToUpper(secret))
}

func TestEscapeCodesStayText(t *testing.T) {
	const file = "\x1b[2Jx.tfvars"
	d := drive.Files(t, map[string]string{
		"main.tf": "# \x1b]0;title\a\n" + `
variable "names" { default = ["\u001b[31m"] }
resource "google_compute_instance" "vm" {
  for_each = toset(var.names)
  name     = "${each.key}\u202e\r"
}
output "bad" { value = {}[var.names[0]] }`,
		file: "names = [\"\\u001b[2J\", \"東京\"] # \x1b[5m \u009b",
	}, file)
	d.See(`\u001b[2J`)
	visitEverything(d, func() {
		if frame := d.Model.View(); strings.ContainsAny(caretless.Replace(frame), "\x1b\a\r\u009b\u202e") {
			t.Fatalf("a control character reached the terminal:\n%q", frame)
		}
	})
}

// caretless removes the only codes that a screen without colour has.
var caretless = strings.NewReplacer("\x1b[7m", "", "\x1b[0m", "")

func TestKeysAnswerWhileTheEngineWorks(t *testing.T) {
	ctx, release := context.WithCancel(t.Context())
	defer release()
	d := drive.StartBusy(t, app.Config{Entries: []host.Entry{{Name: "slow", Open: func() (*engine.Project, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}}})
	d.Until("the spinner", func() bool { return strings.Contains(d.Screen(), "working") })
	d.Send(drive.Key("q"))
	d.Until("the explorer to quit", func() bool { return d.Quit })
}

func TestFailuresOfTheEngineBecomeMessages(t *testing.T) {
	entry := drive.SampleEntry(t, "disks")
	drive.Start(t, app.Config{Entries: []host.Entry{entry}, TimeLimit: time.Nanosecond}).See("stopped at the time limit")
	entry.Open = func() (*engine.Project, error) { panic("hunter2") }
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).See("a bug").Lack("hunter2")
}

func TestAnInternalErrorIsReportedAndStaysOnScreen(t *testing.T) {
	broken := host.Entry{Name: "broken", Open: func() (*engine.Project, error) { return nil, engine.NewInternalError("hunter2") }}
	reported := 0
	d := drive.Start(t, app.Config{
		Entries: []host.Entry{broken, drive.SampleEntry(t, "disks")}, Start: "disks",
		OnBug: func(*engine.InternalError) { reported++ },
	})
	d.Lack("a bug").Press("m", "enter", "j", "2").See("[2 Layers]", "a bug").Lack("hunter2")
	if reported != 1 {
		t.Errorf("it was reported %d times", reported)
	}
}

var fuzzKeys = slices.Concat(
	strings.Split(`jkhlgGnpJKazwcUuxtvoeyYPr:=/?[]{}123456+-<>.TEHSmfs"(`, ""),
	strings.Fields("enter enter enter enter esc esc tab tab shift+tab space up down left right pgdown pgup"),
	strings.Fields("backspace ctrl+s ctrl+z ctrl+u ctrl+j 東 var.zone"),
)

// FuzzKeys presses random keys at random sizes. Most keys are pressed without
// waiting, so that they also meet answers that are still on their way.
func FuzzKeys(f *testing.F) {
	for seed := range 8 {
		script := make([]byte, 400)
		for n := range script {
			script[n] = byte((n*n*31 + n*(seed*14+7) + seed) % 251)
		}
		f.Add(uint8(seed), script)
	}
	entries := tours(f)
	for n := range entries {
		entries = append(entries, drive.SampleEntry(f, entries[n].Name))
		entries[len(entries)-1].Name += " alone"
	}
	f.Fuzz(func(t *testing.T, start uint8, script []byte) {
		d := drive.Start(t, app.Config{
			Entries: entries, Start: entries[int(start)%len(entries)].Name,
			Renderer: drive.Renderer(termenv.ANSI256), TimeLimit: 10 * time.Second,
		})
		size := tea.WindowSizeMsg{Width: 120, Height: 40}
		for n, b := range script {
			switch key := fuzzKeys[int(b)%len(fuzzKeys)]; {
			case b >= 244 && n >= 2:
				size = tea.WindowSizeMsg{Width: 1 + int(script[n-1]), Height: 1 + int(script[n-2])%60}
				d.Send(size)
			case int(b) < len(fuzzKeys):
				d.Send(drive.Key(key))
			default:
				d.Press(key)
			}
			d.Lack("tfpeel failed here")
			rows := strings.Split(d.Model.View(), "\n")
			if len(rows) != size.Height || slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) != size.Width }) {
				t.Fatalf("the frame is not %dx%d:\n%s", size.Width, size.Height, d.Screen())
			}
		}
	})
}
