package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

// flattened has n machines with three disks each.
func flattened(n int) string {
	var archive strings.Builder
	archive.WriteString(`-- main.tf --
variable "machines" { type = map(object({ zone = optional(string, "a"), sizes = list(number) })) }
locals {
  disks = merge([for id, m in var.machines : { for n, gb in m.sizes : "${id}-${n}" => { gb = gb, zone = m.zone } }]...)
}
resource "terraform_data" "disk" {
  for_each = local.disks
  input    = each.value
}
-- terraform.tfvars --
machines = {
`)
	for i := range n {
		fmt.Fprintf(&archive, "  vm%d = { sizes = [50, 100, 200] }\n", i)
	}
	return archive.String() + "}\n"
}

func BenchmarkLoadAndEvaluate(b *testing.B) {
	for _, n := range []int{2500, 25000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			archive := flattened(n)
			for b.Loop() {
				last(b, open(b, archive, engine.Options{}))
			}
		})
	}
}

// BenchmarkWhy asks about another instance each time, after a first question has
// built the indexes.
func BenchmarkWhy(b *testing.B) {
	for _, n := range []int{250, 25000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := last(b, open(b, flattened(n), engine.Options{}))
			why(b, s, `terraform_data.disk["vm0-0"].input.gb`)
			for i := 0; b.Loop(); i++ {
				why(b, s, fmt.Sprintf(`terraform_data.disk["vm%d-1"].input.gb`, i%n))
			}
		})
	}
}
