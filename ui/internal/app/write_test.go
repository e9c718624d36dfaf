package app_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

const writable = `variable "size" {}
locals { zones = { a = "north" } }
resource "terraform_data" "old" {
  input = { size = var.size, zone = local.zones.a }
}
`

func startWritable(t *testing.T, isGuest bool) (*drive.Driver, fstest.MapFS) {
	t.Helper()
	fsys := drive.FS(map[string]string{"main.tf": writable, "terraform.tfvars": "size = 1 # small\n"})
	entry := drive.Entry(fsys, ".")
	entry.Host.Write = func(patch engine.Patch) error {
		for _, file := range patch.Files {
			fsys[file.Path].Data = file.After
		}
		return nil
	}
	if open := entry.Open; isGuest {
		entry.Host = host.Access{}
		entry.Open = func() (*engine.Project, error) {
			project, err := open()
			return project.Guarded(), err
		}
	}
	return drive.Start(t, app.Config{Entries: []host.Entry{entry}}), fsys
}

func tryBoth(d *drive.Driver) *drive.Driver {
	d.Press("=", "ctrl+u").Type("terraform_data.old.input.size = 2").Press("enter")
	return d.Press("=", "ctrl+u").Type("terraform_data.old.input.zone = south").Press("enter")
}

func TestWhatIfsAreWrittenAfterAsking(t *testing.T) {
	d, fsys := startWritable(t, false)
	d.Press("W").See("nothing to write")
	tryBoth(d).Press("W").See("+size = 2 # small", `+locals { zones = { a = "south" } }`, "Write main.tf, terraform.tfvars?")
	if d.Press("esc"); string(fsys["main.tf"].Data) != writable {
		t.Fatal("it was written without a yes")
	}
	d.Press("enter", "y").See("Wrote main.tf, terraform.tfvars").Press("z").See("no what-if to undo")
	if got := string(fsys["terraform.tfvars"].Data); got != "size = 2 # small\n" {
		t.Errorf("got %q", got)
	}
}

func TestAGuestSeesThePatchAndCannotWrite(t *testing.T) {
	d, _ := startWritable(t, true)
	tryBoth(d).Press("W").See("+size = 2 # small", "cannot be written here").Press("enter").Lack("Write main.tf")
}

func TestAWhatIfOnALiteralHidesNoLaterEdit(t *testing.T) {
	fsys := drive.FS(map[string]string{"main.tf": writable, "terraform.tfvars": "size = 1"})
	project, err := drive.Entry(fsys, ".").Open()
	if err == nil {
		project, err = project.WithValue(t.Context(), "terraform_data.old.input.zone", "south")
	}
	if fsys["main.tf"].Data = []byte("# new\n" + writable); err == nil {
		project, err = project.Reload()
	}
	if err != nil {
		t.Fatal(err)
	}
	patch, err := project.Patch(t.Context())
	if err != nil || string(patch.Files[0].After) != "# new\n"+strings.Replace(writable, "north", "south", 1) {
		t.Errorf("got %v\n%s", err, patch.Text)
	}
}

func TestARekeyedInstanceOffersAMovedBlock(t *testing.T) {
	fsys := drive.FS(map[string]string{"main.tf": writable, "terraform.tfvars": "size = 1"})
	entry, dir, written := drive.Entry(fsys, "."), t.TempDir(), ""
	entry.Host.OSPath = func(name string) string { return dir + "/" + name }
	entry.Host.Write = func(patch engine.Patch) error {
		written = string(patch.Files[0].After)
		return nil
	}
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}})
	fsys["main.tf"].Data = []byte(strings.Replace(writable, `"old"`, `"new"`, 1))
	d.Resize(140, 40).Press("r", "/").Type("terraform_data.new").Press("enter").See("W add moved block").Press("W").See("+moved {").Press("y")
	if !strings.HasSuffix(written, "}\n\nmoved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n") {
		t.Errorf("got %q", written)
	}
}
