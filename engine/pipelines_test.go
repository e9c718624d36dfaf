package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
)

func TestAReloadReadsThePipelineAgain(t *testing.T) {
	const pipeline = "prod:\n  script: [terraform apply -var size=large]\n"
	fsys := fstest.MapFS{"main.tf": {Data: []byte(`variable "size" { default = "small" }`)}, ".gitlab-ci.yml": {Data: []byte(pipeline)}}
	repository := engine.Open(fsys, engine.Options{})
	prod, err := repository.Choose(t.Context(), "prod")
	if err != nil {
		t.Fatal(err)
	}
	project, err := repository.Load(prod)
	if err != nil {
		t.Fatal(err)
	}
	fsys[".gitlab-ci.yml"] = &fstest.MapFile{Data: []byte(strings.Replace(pipeline, "large", "huge", 1))}
	if project, err = project.Reload(); err != nil {
		t.Fatal(err)
	}
	if line := project.CommandLine(); !strings.Contains(line, "size=huge") {
		t.Errorf("after a reload the command is %s", line)
	}
}
