package app_test

import (
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

func TestAStepNamesItsLayerByFileAndShowsCode(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"main.tf":           "variable \"size\" { default = 1 }\nresource \"acme_vm\" \"a\" { size = var.size }\n",
		"stray.auto.tfvars": "size = 22", "a.tfvars": "size = 33", "b.tfvars": "size = 44",
		"tour.hcl": `format = 2
title = "Sizes"
summary = "Sizes."
var_files = ["a.tfvars", "b.tfvars"]
step "First" {
  text  = "Look."
  layer = "a.tfvars"
  code  = "count = length(var.shown)"
}`,
	} {
		files["m/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	drive.Start(t, app.Config{Entries: []host.Entry{drive.Tour(t, files, "m")}}).See("[L2 a", "count = length(var.shown)").Row("size", "33")
}

func TestThePresenterSeesTheHostKey(t *testing.T) {
	d := drive.Start(t, app.Config{Entries: tours(t), Room: room.New(), Role: room.Presenter, HostKey: "SHA256:abc"}).See("SHA256:abc")
	d.Type("disks").Press("enter", "j").Lack("SHA256:abc").Press("C").See("SHA256:abc")
}
