package app_test

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

func TestOneKeyFetchesAModuleButNeverForAGuest(t *testing.T) {
	files := drive.FS(map[string]string{"main.tf": `module "net" { source = "git::https://example.com/net.git?ref=v1" }`})
	entry := drive.Entry(files, ".")
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).See("not loaded").Press("F").See("cannot be fetched from here")

	entry.Host.Fetch = func(context.Context, *engine.Project) error {
		files[".terraform/modules/modules.json"] = &fstest.MapFile{
			Data: []byte(`{"Modules":[{"Key":"net","Source":"git::https://example.com/net.git?ref=v1","Dir":".terraform/modules/net"}]}`),
		}
		files[".terraform/modules/net/main.tf"] = &fstest.MapFile{Data: []byte(`resource "acme_net" "main" {}`)}
		return errors.New("another module was refused")
	}
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("F")
	d.See("acme_net.main", "another module was refused").Lack("not loaded", "edits so far")
}

func TestAUnitOpensWithItsMocksMarked(t *testing.T) {
	d := startEstate(t, map[string]string{
		".git/HEAD":               "",
		"modules/web/main.tf":     "variable \"net\" {}\nresource \"acme_server\" \"web\" { net = var.net }",
		"modules/net/main.tf":     "resource \"acme_net\" \"main\" {}\noutput \"id\" { value = acme_net.main.id }",
		"prod/net/terragrunt.hcl": `terraform { source = "../../modules/net" }`,
		"prod/web/terragrunt.hcl": `terraform { source = "../../modules/web" }
dependency "net" {
  config_path  = "../net"
  mock_outputs = { id = "net-0" }
}
inputs = { net = dependency.net.outputs.id }`,
	}, ".")
	d.Type("prod/web").Press("enter").Row("net", `"net-0"`, "mock").Row("✔", `"net-0"`, "mock")
}
