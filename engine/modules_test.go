package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

func TestGuestReadsNoNewFileThroughADataSource(t *testing.T) {
	const files = `
-- private.txt --
hush
-- private.tfstate --
{"version": 4, "outputs": {"o": {"type": "string", "value": "hush"}}}
`
	for _, reader := range []string{
		`data "local_file" "d" { filename = "private.txt" }` + "\n" + `output "o" { value = data.local_file.d.content }`,
		`data "template_file" "d" { template = file("private.txt") }` + "\n" + `output "o" { value = data.template_file.d.rendered }`,
		"data \"terraform_remote_state\" \"d\" {\n  backend = \"local\"\n  config = { path = \"private.tfstate\" }\n}\n" +
			`output "o" { value = data.terraform_remote_state.d.outputs.o }`,
	} {
		shown := func(p *engine.Project) string {
			s := last(t, must(p.WithEdit("main.tf", reader))(t))
			return fmt.Sprint(why(t, s, "output.o"), s.Diagnostics)
		}
		host := func() *engine.Project { return open(t, "-- main.tf --\nlocals {}"+files, engine.Options{}) }
		if toHost, toGuest := shown(host()), shown(host().Guarded()); !strings.Contains(toHost, "hush") || strings.Contains(toGuest, "hush") {
			t.Errorf("%s:\nthe host sees %s\nthe guest sees %s", reader, toHost, toGuest)
		}
	}
}
