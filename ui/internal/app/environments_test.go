package app_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/host/recent"
	"github.com/tfpeel/tfpeel/ui/internal/host/write"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// estate has a root with three environments, and one with none.
func estate() map[string]string {
	return map[string]string{
		".git/HEAD": "",
		"shop/main.tf": `provider "acme" {}
variable "size" { default = 1 }
variable "names" { default = ["a"] }
resource "acme_server" "web" {
  for_each = toset(var.names)
  size     = var.size
  zone     = "z"
}`,
		"shop/env/dev.tfvars":     "names = [\"a\"]\n",
		"shop/env/nonprod.tfvars": "size = 4\n",
		"shop/env/prod.tfvars":    "names = [\"a\", \"b\"]\nsize = 8\n",
		"dns/main.tf":             "provider \"acme\" {}\nresource \"acme_zone\" \"z\" { name = \"x\" }\n",
	}
}

func offer(fsys fs.FS, dir string, access host.Access) app.Config {
	access.FS = fsys
	r := engine.Open(fsys, engine.Options{Dir: dir})
	found := r.Offer("")
	config := app.Config{Entries: catalog.Entries(r, found, dir, access), Incomplete: found.Incomplete}
	config.Find = func(ctx context.Context) ([]host.Entry, error) {
		complete, err := r.Reread().CompleteOffer(ctx, "")
		return catalog.Entries(r, complete, dir, access), err
	}
	if found.Mistakes != nil {
		config.Warning = found.Mistakes.Error()
	}
	return config
}

func startEstate(t *testing.T, files map[string]string, dir string) *drive.Driver {
	t.Helper()
	return drive.Start(t, offer(drive.FS(files), dir, host.Access{}))
}

// estateOnDisk gives the folder, and a function that starts an explorer in its shop.
func estateOnDisk(t *testing.T, files map[string]string) (string, func() *drive.Driver) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, drive.FS(files)); err != nil {
		t.Fatal(err)
	}
	osPath := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	access := host.Access{OSPath: osPath, Write: func(patch engine.Patch) error { return write.Patch(patch, osPath) }}
	return dir, func() *drive.Driver { return drive.Start(t, offer(os.DirFS(dir), "shop", access)) }
}

func TestThePickerListsRootsAndOffersTheLastChoiceFirst(t *testing.T) {
	config := offer(drive.FS(estate()), ".", host.Access{})
	config.Recent = recent.File(filepath.Join(t.TempDir(), "state", "last.json"))
	d := drive.Start(t, config).See("2 root modules and 4 environments").Row("shop", "3 environments", "dev, nonprod, prod")
	d.Press("down", "enter").On("dev", "env/dev.tfvars").Press("esc").On("shop", "3 environments")
	d.Type("prod").On("shop", " prod ", "env/prod.tfvars").Lack("dns").Press("enter")
	d.See("[prod]", "[L1 env/prod.tfvars]").Row("size", "8").Lack("z undo", "+1", " was ")
	drive.Start(t, config).On("shop", "prod", "last time").Press("enter").See("[prod]")
}

func TestANarrowPickerLeavesOutTheFolderThatAllRootsShare(t *testing.T) {
	files := map[string]string{}
	for name, text := range estate() {
		files["infrastructure/terraform/deployments/of-every-team/"+name] = text
	}
	d := drive.Start(t, offer(drive.FS(files), ".", host.Access{})).Row("deployments/of-every-team/shop", "3 environments")
	d.Resize(80, 24).Row("…/shop", "3 environments", "dev, nonprod, prod")
}

func TestANarrowScreenHintsAtCopyingAndAtLeavingAZoom(t *testing.T) {
	d := startEstate(t, estate(), "shop").Type("prod").Press("enter").Resize(80, 24)
	d.Press("enter").See("y copy").Press("Z").See("Z unzoom").Press("Z").Lack("unzoom")
}

func TestARootWithOneEnvironmentOpensAtOnce(t *testing.T) {
	files := estate()
	delete(files, "shop/env/dev.tfvars")
	delete(files, "shop/env/nonprod.tfvars")
	startEstate(t, files, "shop").Row("tfpeel", "shop", "prod").Row("size", "8").Press(")").See("no other environment")
}

func TestSteppingKeepsTheCursorAndEachEnvironmentsWhatIfs(t *testing.T) {
	d := startEstate(t, estate(), "shop").Press("enter", "enter").On("size", "1")
	d.Press(")").Row("[nonprod]", "compared with dev: +0 ~1 -0").On("size", "4 was 1", "L1 nonprod.tfvars:1")
	set(d, "var.size = 5").Press(")").Row("[prod]", "compared with nonprod: +1 ~1 -0").On("size", "8 was 5").Lack("z undo")
	d.Press("[").See("[L0 defaults]").On("size", "1").Press(")").See("[dev]", "compared with prod: +0 ~1 -1")
	d.Press("h", "j").See("Only the other environment has this").Press("k", "enter")
	// One that was visited is on screen before any background work has ended.
	d.Send(drive.Key(")"))
	d.See("[nonprod]", "what if var.size set").Press("z").On("size", "4 was 5")
}

func TestSteppingGoesPastAnEnvironmentThatCannotBeOpened(t *testing.T) {
	files := drive.FS(estate())
	config := offer(files, "shop", host.Access{})
	delete(files, "shop/env/nonprod.tfvars")
	d := drive.Start(t, config).Press("enter", ")").See("[dev]", "cannot open nonprod").Press(")").See("[prod]")
	d.Press("7").See("Left out", "What differs in 2 environments")
}

func TestTheMatrixLeadsToEachValue(t *testing.T) {
	d := startEstate(t, estate(), "shop").Press("enter", "7").Row("size", "1", "4", "8").Lack("zone")
	d.Row(`acme_server.web["b"]`, "absent", "absent", "exists")
	d.Press("/").Type(`["a"].size`).Press("enter").Row("1", "main.tf:2", "dev").Row("8", "env/prod.tfvars:2", "prod")
	d.Press("enter", "G", "enter").See("[prod]", "[1 Instances]").On("size", "8 was 1").Press("esc").See("[7 Matrix]")
	d.Press("k", "o").See("[nonprod]").On("size = 4")
	set(d.Press("esc"), "var.size = 77").Row("size", "1", "77", "8")
	startFleet(t).Press("7").See("there are not two here")
}

func TestTheMatrixGivesEachOfManyEnvironmentsALetter(t *testing.T) {
	files := map[string]string{"shop/main.tf": estate()["shop/main.tf"]}
	for n := range 30 {
		files[fmt.Sprintf("shop/env/c%02d.tfvars", n)] = fmt.Sprintf("size = %d\n", 1+n/29)
	}
	d := startEstate(t, files, "shop").Resize(80, 24).Press("enter", "7").On("size", strings.Repeat("a", 29)+"b", "1")
	d.Press("enter", "G").On("b 2", "env/c29.tfvars:1", "c29").Press("enter").See("[c29]")
}

func TestEnvironmentsAreComparedWholeAndNeverStacked(t *testing.T) {
	d := startEstate(t, estate(), "shop").Type("prod").Press("enter", "[", "c").Lack("dev.tfvars").Type("dev").Press("enter")
	d.See("prod compared with dev", "[L1 env/prod.tfvars]").See("Only in prod").Row("+", `["b"]`).Row("size 1 → 8")
	d.Press("2", "a").Lack("dev.tfvars").Type("env/nonprod.tfvars").On("as typed").Press("enter").See("L2 env/nonprod.tfvars")
}

func TestReloadingReachesEveryEnvironment(t *testing.T) {
	dir, start := estateOnDisk(t, estate())
	d := start().Press("enter", ")", "(", "7").Row("size", "1", "4", "8")
	for file, size := range map[string]string{"nonprod": "41", "prod": "81"} {
		if err := os.WriteFile(filepath.Join(dir, "shop", "env", file+".tfvars"), []byte("size = "+size), 0o600); err != nil {
			t.Fatal(err)
		}
		d.Await(" " + size + " ")
	}
	d.Press("1", ")").Await("41 was 1")
}

func TestWhatIsTypedIsSavedOnlyOnRequest(t *testing.T) {
	dir, start := estateOnDisk(t, estate())
	before := contents(t, dir)
	d := set(start().Type("prod").Press("enter"), "var.size = 64").Press(")", "q").See("1 what-if would be lost").Press("esc", "(", "q")
	if d.Quit || !maps.Equal(before, contents(t, dir)) {
		t.Fatalf("it quit (%v) or wrote a file without being asked", d.Quit)
	}
	d.Press("s").Type("-big").Press("enter").See("Saved in tfpeel.hcl").Press("m").See("prod-big").Press("esc", "q")
	d.Until("it to quit", func() bool { return d.Quit })
	start().See("dev").Type("big").Press("enter").Row("size", "64", "tfpeel.hcl:").Lack("z undo")
}

func TestAMistakeInTheDeclarationsShowsAboveTheRest(t *testing.T) {
	files := estate()
	files["tfpeel.hcl"] = "format = 1\nenvironment \"x\" {\n  roots = [\"shop\"]\n  var_file = []\n}\n"
	startEstate(t, files, ".").See("tfpeel.hcl:4", "var_file").Type("dns").Press("enter").See("acme_zone")
}

func TestFoldersAndWorkspacesAreEnvironments(t *testing.T) {
	files := map[string]string{".git/HEAD": "", "spaces/main.tf": `provider "acme" {}
locals { sizes = { test = 1, live = 9 } }
resource "acme_server" "web" { size = local.sizes[terraform.workspace] }`}
	files["modules/web/main.tf"] = "variable \"size\" {}\nresource \"acme_server\" \"web\" { size = var.size }"
	for name, size := range map[string]string{"dev": "2", "prod": "3"} {
		files["envs/"+name+"/main.tf"] = "provider \"acme\" {}\nmodule \"web\" {\n source = \"../../modules/web\"\n size = " + size + "\n}"
	}
	startEstate(t, files, "spaces").Type("live").Press("enter").Row("size", "9").Press(")").Row("size", "1 was 9")
	startEstate(t, files, "envs/prod").See("[prod]").Press("(").Row("tfpeel", "envs/dev").Row("size", "2 was 3")
}

func TestGuestsFollowThePresenterAcrossEnvironments(t *testing.T) {
	config := offer(drive.FS(estate()), "shop", host.Access{})
	config.Room, config.Role = room.New(), room.Presenter
	presenter := drive.Start(t, config).Press("enter")
	config.Role = room.Guest
	guest := drive.Start(t, config).Await("[dev]")
	presenter.Press(")")
	guest.Await("[nonprod]").Press("ctrl+s").See("cannot be saved here")
}

func TestAnUnknownThatWaitsForTheSameThingIsNotMarked(t *testing.T) {
	files := estate()
	files["shop/main.tf"] = strings.Replace(files["shop/main.tf"], `"z"`, "acme_net.main.id", 1) + `
resource "acme_net" "main" {}`
	startEstate(t, files, "shop").Press("enter", ")").Row("~ size", "4 was 1").Row("zone", "→ acme_net.main.id").Lack("~ zone")
}

func TestAHalfTypedFileIsStillReportedAfterAStep(t *testing.T) {
	dir, start := estateOnDisk(t, estate())
	d := start().Press("enter", ")", "(")
	if err := os.WriteFile(filepath.Join(dir, "shop", "main.tf"), []byte("resource {"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.Await("the last good view").Press(")").See("[nonprod]", "the last good view")
}

func TestAChoiceInAListThatIsNotCompleteWaitsForItsWorkspace(t *testing.T) {
	files := estate()
	files["tfc/main.tf"] = `provider "tfe" {}
resource "tfe_workspace" "shop" {
  name              = "shop-prod"
  working_directory = "shop"
}
resource "tfe_variable" "size" {
  workspace_id = tfe_workspace.shop.id
  key          = "size"
  value        = "777"
  category     = "terraform"
}`
	config, release := offer(drive.FS(files), ".", host.Access{}), make(chan struct{})
	find := config.Find
	config.Find = func(ctx context.Context) ([]host.Entry, error) {
		<-release
		return find(ctx)
	}
	d := drive.StartBusy(t, config)
	d.Until("the list", func() bool { return strings.Contains(d.Screen(), "3 root modules") })
	for _, key := range []string{"p", "r", "o", "d", "enter"} {
		d.Send(drive.Key(key))
	}
	close(release)
	d.Await("777").See("[prod]")
}
