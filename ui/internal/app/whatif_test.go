package app_test

import (
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

func TestWhatIfsLeaveTheFolderAlone(t *testing.T) {
	dir, entry := onDisk(t)
	before := contents(t, dir)
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("2", "k", "space")
	d.See("what if base.tfvars off", "+1 ~0 -2").On("base.tfvars", "off").Press("space").See("+2 ~0 -1")
	d.Press("J").On("L2", "base.tfvars").Row("zone", `"b"`)
	d.Press("a").On("env/extra.tfvars").Lack("in name order")
	d.Type("extra").Press("enter").Row("+", "acme_backup.nightly[0]")
	set(d, "var.sizes.db = 64").Row("~", `acme_server.web["db"]`, "8 → 64")
	d.Type("zzzzz").Lack("z undo").Row("L1 base.tfvars", "[L2 prod.tfvars]").Press("z").See("no what-if to undo")
	if after := contents(t, dir); !maps.Equal(before, after) {
		t.Errorf("the folder has changed:\n%q", after)
	}
}

func TestOverrideStartsFromTheSelectionAndSurvivesATypo(t *testing.T) {
	d := startFleet(t).Press("=").See("set › var.zone = ").Type(`"x`).Press("enter").See(`set › var.zone = "x`)
	d.Type(`"`).Press("enter").Row("~ zone", `"x" was "c"`, "L3")
}

func TestCopying(t *testing.T) {
	var clipboard strings.Builder
	d := drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(drive.FS(fleet()), ".", "prod.tfvars")}, Clipboard: &clipboard})
	d.Press("}", "enter")
	for key, want := range map[string]string{"y": "c", "Y": `acme_server.web["old"].zone`, "P": "terraform plan -var-file=prod.tfvars"} {
		clipboard.Reset()
		d.Press(key).See("Copied")
		if got := clipboard.String(); got != "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(want))+"\a" {
			t.Errorf("%s sent %q, want %q in OSC 52", key, got, want)
		}
	}
}

func TestAssumingAnUnknownAndSavingIt(t *testing.T) {
	entry := drive.Entry(drive.FS(map[string]string{"main.tf": `
data "aws_availability_zones" "all" {}
resource "acme_net" "zone" {
  for_each = toset(data.aws_availability_zones.all.names)
  name     = each.key
}`}), ".")
	saved := map[string]string{}
	entry.Host.SaveAssumptions = func(name string, content []byte) error {
		saved[name] = string(content)
		return nil
	}
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).See("acme_net.zone waiting")
	d.Press("U").On("all.names", "1 block").Press("s").See("nothing to save")
	d.Press("enter").See("set › data.aws_availability_zones").Type("a").Press("enter")
	d.See("Every value is known").Press("s", "enter").See("Saved")
	if !strings.Contains(saved["assumptions.hcl"], `["a"]`) {
		t.Errorf("saved %q", saved)
	}
	find(d.Press("esc"), "acme_net").Row("name", `"a"`, "assumed")
}

func TestWorkspacesSwitchAndCompare(t *testing.T) {
	d := drive.Files(t, map[string]string{"main.tf": `
locals { sizes = { default = 1, live = 9 } }
resource "acme_server" "web" { size = local.sizes[terraform.workspace] }`})
	d.Press("c").Type("live").Press("enter").On("acme_server.web", "size 9 → 1")
	d.See("default: why size = 1", "live: why size = 9")
	d.Press("esc", "w").Type("live").Press("enter").See("workspace live").Row("size", "9 was 1")
	startFleet(t).Press("w").See("does not read terraform.workspace")
}

func TestComparingWithAnotherFile(t *testing.T) {
	d := startFleet(t).Press("c").Type("second").On("env/second.tfvars in place of prod.tfvars").Press("enter")
	d.Resize(160, 40).Row(`"c"`, "L2 prod.tfvars:1").Row(`"z"`, "env/second.tfvars:1").Lack("L3")
	d.Press("{").See("Only in defaults", "Only in env/second.tfvars").Row("+", `["old"]`).Row("-", `["db"]`)
}
