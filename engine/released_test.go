package engine_test

import (
	"os"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

// The files in testdata/released are frozen, since users have kept ones like them. The first release
// wrote saved.hcl, and read edited.hcl with the same result.
func TestReleasedAssumptionFilesOpenWhole(t *testing.T) {
	for _, file := range []string{"saved.hcl", "edited.hcl"} {
		t.Run(file, func(t *testing.T) {
			project := must(engine.Open(os.DirFS("testdata/released"), engine.Options{Dir: ".", AssumeFiles: []string{file}}).Load(engine.AsTyped))(t)
			s := last(t, project)
			for address, want := range map[string]string{
				"local.zones[0]":         `"eu-west-1a"`,
				"local.zones[1]":         `"eu-west-1b"`,
				"local.region":           `"eu-west-1"`,
				"local.subnets.a.id":     `"subnet-1"`,
				"local.subnets.a.public": "true",
				"local.subnets.a.size":   "24",
				"local.vpc":              `"vpc-1"`,
				"local.banner":           `"héllo $${x}\n"`,
			} {
				wantValue(t, s, address, want)
			}
			// An assumption that matched nothing would have a note.
			if len(s.Diagnostics) > 0 {
				t.Errorf("got the diagnostics %+v", s.Diagnostics)
			}
		})
	}
}

func TestAssumptionsAreSavedAsReleased(t *testing.T) {
	project := must(engine.Open(os.DirFS("testdata/released"), engine.Options{Dir: ".", AssumeFiles: []string{"saved.hcl"}}).Load(engine.AsTyped))(t)
	want := must(os.ReadFile("testdata/released/saved.hcl"))(t)
	if got := must(project.AssumptionFile())(t); string(got) != string(want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
