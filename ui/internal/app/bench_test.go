package app_test

import (
	"fmt"
	"testing"

	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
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
			d := drive.Start(b, app.Config{Entries: []app.Entry{drive.Entry(files, ".", "a.tfvars")}, Renderer: drive.Renderer(termenv.ANSI256)})
			d.Press("G", "pgup").On("[")
			moves := 0
			for b.Loop() {
				d.Press([]string{"k", "j"}[moves/50%2])
				moves++
			}
		})
	}
}
