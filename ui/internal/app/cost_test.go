package app_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// BenchmarkCursorMove times one key in the tree until the screen is complete:
// the redraw, the origins of the visible attributes and the why chain.
func BenchmarkCursorMove(b *testing.B) {
	for _, instances := range []int{100, 100_000} {
		b.Run(fmt.Sprint(instances), func(b *testing.B) {
			module := fmt.Sprintf(`
variable "zone" { default = "a" }
resource "acme_server" "web" {
  count = %d
  name  = "web-${count.index}"
  zone  = var.zone
}`, instances)
			files := drive.FS(map[string]string{"main.tf": module, "a.tfvars": `zone = "b"`})
			entries := []host.Entry{drive.Entry(files, ".", "a.tfvars")}
			d := drive.Start(b, app.Config{Entries: entries, Renderer: drive.Renderer(termenv.ANSI256)})
			d.Press("G", "pgup").On("[")
			moves := 0
			for b.Loop() {
				d.Press([]string{"k", "j"}[moves/50%2])
				moves++
			}
		})
	}
}

// BenchmarkTreeRebuild times the keys that list the tree's rows again.
func BenchmarkTreeRebuild(b *testing.B) {
	files := drive.FS(map[string]string{"a.tfvars": `zone = "b"`, "main.tf": `
variable "zone" { default = "a" }
resource "acme_server" "web" {
  count = 100000
  zone  = var.zone
}`})
	for _, script := range []struct {
		name string
		keys []string
	}{
		{"fold", []string{"-", "+"}},
		{"filter", []string{"/", "w", "9", "esc"}},
		{"layer", []string{"[", "]"}},
	} {
		b.Run(script.name, func(b *testing.B) {
			entries := []host.Entry{drive.Entry(files, ".", "a.tfvars")}
			d := drive.Start(b, app.Config{Entries: entries, Renderer: drive.Renderer(termenv.ANSI256)})
			d.Press(script.keys...)
			presses := 0
			for b.Loop() {
				d.Press(script.keys[presses%len(script.keys)])
				presses++
			}
		})
	}
}

// TestAGuestIsSmallAndLeavesNothingRunning walks guests through a sample whose
// project they share, as they do on a server.
func TestAGuestIsSmallAndLeavesNothingRunning(t *testing.T) {
	const guests, allowance = 20, 1 << 20
	entry := drive.SampleEntry(t, "disks")
	entry.Open = sync.OnceValues(entry.Open)
	config := app.Config{Entries: []host.Entry{entry}, Room: room.New(), Renderer: drive.Renderer(termenv.ANSI256)}
	visit := func(t *testing.T) *drive.Driver {
		return drive.Start(t, config).Type("[[]]23456").Press("1", "enter", "enter", ":").Type("var.zone").Press("enter")
	}
	before := runtime.NumGoroutine()
	t.Run("guests", func(t *testing.T) {
		visit(t)
		start := heap()
		for range guests {
			visit(t)
		}
		each := (heap() - start) / guests
		if t.Logf("%d kB for each guest", each>>10); each > allowance {
			t.Error("that is too much")
		}
	})
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left over", runtime.NumGoroutine()-before)
		}
	}
	if counts := config.Room.State().Counts; counts.Connected != 0 {
		t.Errorf("the room still has %+v", counts)
	}
}

// BenchmarkCursorMoveInOneLineFile moves among instances whose values are all on one line of a var-file.
func BenchmarkCursorMoveInOneLineFile(b *testing.B) {
	for _, machines := range []int{100, 5000} {
		b.Run(fmt.Sprint(machines), func(b *testing.B) {
			var items []string
			for n := range machines {
				items = append(items, fmt.Sprintf(`"vm%d":{"size":%d,"note":"東京 %d"}`, n, n, n))
			}
			files := drive.FS(map[string]string{"a.tfvars.json": `{"machines":{` + strings.Join(items, ",") + "}}", "main.tf": `
variable "machines" {}
resource "acme_server" "web" {
  for_each = var.machines
  size     = each.value.size
}`})
			entries := []host.Entry{drive.Entry(files, ".", "a.tfvars.json")}
			d := drive.Start(b, app.Config{Entries: entries, Renderer: drive.Renderer(termenv.ANSI256)})
			d.Press("G", "pgup").See("a.tfvars.json:1", "東京")
			moves := 0
			for b.Loop() {
				d.Press([]string{"k", "j"}[moves/50%2])
				moves++
			}
		})
	}
}

// BenchmarkLargeConsoleResult reports what the explorer holds while it shows 250,000 pairs.
func BenchmarkLargeConsoleResult(b *testing.B) {
	d := drive.Files(b, map[string]string{"main.tf": "locals { a = 1 }"}).Press(":")
	before := heap()
	for b.Loop() {
		d.Type("1").Press("enter").Type("setproduct(range(500), range(500))").Press("enter").See("250000")
	}
	b.ReportMetric(float64(heap()-before)/(1<<20), "MB-held")
	runtime.KeepAlive(d)
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
