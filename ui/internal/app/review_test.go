package app_test

import (
	"context"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/drive"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
)

func withBase(files map[string]string) host.Access {
	base := &host.Revision{Name: "main", Commit: "abc123", Read: func(_ context.Context, use func(fs.FS) error) error {
		return use(drive.FS(files))
	}}
	return host.Access{Base: func(context.Context) (*host.Revision, error) { return base, nil }}
}

func copied(t *testing.T, clipboard *strings.Builder) string {
	t.Helper()
	text, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(strings.TrimPrefix(clipboard.String(), "\x1b]52;c;"), "\a"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheBranchIsMarkedThroughStepsAndSaves(t *testing.T) {
	dir, _ := estateOnDisk(t, estate())
	prod := filepath.Join(dir, "shop", "env", "prod.tfvars")
	saveByRename(t, prod, "size = 16\nnames = [\"a\"]\n")
	access, clipboard := withBase(estate()), &strings.Builder{}
	access.OSPath = func(name string) string { return filepath.Join(dir, name) }
	config := offer(os.DirFS(dir), "shop", access)
	config.Environment, config.Clipboard = "prod", clipboard
	d := drive.Start(t, config).Lack("against").Press("b").See("against main: +0 ~1 -1").On("destroy", `web["b"]`)
	d.Press("G").On("update", `web["a"]`, "8 → 16").See("env/prod.tfvars:1  size = 16").Row("8", "env/prod.tfvars:2").Row("16", "L1 env/prod.tfvars:1")
	d.Press("y")
	if text := copied(t, clipboard); !strings.Contains(text, "size  8 → 16") || !strings.HasSuffix(text, "$ tfpeel review --base abc123 --env prod\n") {
		t.Errorf("copied %q", text)
	}
	d.Press("[").See("against main: +0 ~0 -0", "No changes").Press("]", "(").See("[nonprod]", "against main: +0 ~0 -0").Press(")")
	saveByRename(t, prod, "size = 32\nnames = [\"a\", \"b\"]\n")
	d.Await("8 → 32").See("against main: +0 ~2 -0").Press("b").Lack("against")
}

func TestMovedBlocksAndLifecycleCountInTheReview(t *testing.T) {
	module := func(key, extra string) map[string]string {
		return map[string]string{"main.tf": `resource "terraform_data" "d" {
  for_each = toset(["` + key + `"])
  input    = 1
}
` + extra}
	}
	start := func(files map[string]string) *drive.Driver {
		entry := drive.Entry(drive.FS(files), ".")
		entry.Host = withBase(module("old", ""))
		return drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("b")
	}
	start(module("new", "")).See("+0 ~0 -0, 1 re-keyed", "destroys and creates it").On("± re-key", `d["old"] → terraform_data.d["new"]`)
	start(module("new", "moved {\n from = terraform_data.d[\"old\"]\n to = terraform_data.d[\"new\"]\n}")).
		See("1 moved", "Terraform keeps it").Lack("destroys", "re-key")
	start(map[string]string{"main.tf": "removed {\n from = terraform_data.d\n lifecycle { destroy = false }\n}"}).
		On("forget").See("does not destroy it")
}

func TestTheBranchNamesWhatWasNotCompared(t *testing.T) {
	entry := drive.Entry(drive.FS(fleet()), ".")
	entry.Host = withBase(fleet())
	base, _ := entry.Host.Base(t.Context())
	base.Review = func(ctx context.Context, head *engine.Repository) (model.RepositoryReview, error) {
		return head.Review(ctx, head.At(drive.FS(fleet())), "", model.Edits{Files: []model.ChangedFile{{Path: "deploy.sh"}}})
	}
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("b").
		See("No change could be predicted; 1 changed file not compared", "deploy.sh", "In all, 1 changed file not compared.").Lack("No changes")
}

func TestAFailureOfGitShowsItsMessage(t *testing.T) {
	entry := drive.Entry(drive.FS(fleet()), ".")
	start := func() *drive.Driver { return drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("b") }
	start().See("no git revision")
	entry.Host.Base = func(context.Context) (*host.Revision, error) { return nil, errors.New("this is a shallow clone") }
	start().See("this is a shallow clone")
	entry.Host.Base = func(context.Context) (*host.Revision, error) {
		return &host.Revision{Name: "main", Read: func(context.Context, func(fs.FS) error) error { return errors.New("an object is missing") }}, nil
	}
	start().See("against main: failed", "an object is missing").Press("b").Lack("against")
}

func TestARealPlanOpensOnWhatForcesAReplacement(t *testing.T) {
	files := drive.FS(map[string]string{
		"main.tf": "variable \"image\" { default = \"v2\" }\nresource \"terraform_data\" \"vm\" {\n  input = 1\n  triggers_replace = var.image\n}\n",
		"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": [
  {"address": "terraform_data.vm", "mode": "managed", "type": "terraform_data", "name": "vm", "change": {
    "actions": ["delete", "create"], "replace_paths": [["triggers_replace"]],
    "before": {"input": 1, "triggers_replace": "v1"}, "after": {"input": 1, "triggers_replace": "v2"}}},
  {"address": "terraform_data.old", "mode": "managed", "type": "terraform_data", "name": "old", "change": {
    "actions": ["delete"], "before": {"input": 2}, "after": null}}]}`,
	})
	entry := catalog.Entry("m", files, engine.Options{Dir: ".", Plan: "plan.json"}, nil)
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).See("the plan: +0 ~0 -1, 1 replaced").On("triggers_replace", `"v2"`)
	d.Press("b").On("± replace", `"v1" → "v2"`).See("main.tf:1", "forces replacement").Press("G").See("no longer in the configuration")
}

func TestAComparisonGroupsChangesUnderTheirLine(t *testing.T) {
	d := drive.Files(t, map[string]string{
		"main.tf": `variable "size" {}
variable "net" {}
resource "acme_net" "n" { for_each = toset(["x", "y"]) }
resource "acme_server" "web" {
  count = 3
  size  = var.size
  net   = acme_net.n[var.net].id
}`,
		"a.tfvars": "size = 1\nnet = \"x\"", "b.tfvars": "size = 2\nnet = \"y\"",
	}, "a.tfvars").Press("c").Type("b.tfvars").Press("enter").See("a.tfvars compared with b.tfvars").Lack("L2")
	if n := strings.Count(d.Screen(), "a.tfvars:1  size = 1"); n != 1 {
		t.Errorf("the line is listed %d times:\n%s", n, d.Screen())
	}
	d.Row("web[2]", `n["y"].id`, "→", `n["x"].id`)
}

func TestAnEditToAModuleThatIsNotLoadedShowsItsInputs(t *testing.T) {
	module := func(size string) map[string]string {
		return map[string]string{"main.tf": "module \"far\" {\n  source = \"acme/far/aws\"\n  size = " + size + "\n}"}
	}
	entry := drive.Entry(drive.FS(module("2")), ".")
	entry.Host = withBase(module("1"))
	drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("b").
		See("1 not compared", "main.tf:3  size = 2", "Not compared", "? module.far").On("module.far", "size 1 → 2")
}

func TestWhatIsCopiedEndsInItsCommand(t *testing.T) {
	clipboard := &strings.Builder{}
	d := drive.Start(t, app.Config{Entries: []host.Entry{drive.Entry(drive.FS(fleet()), ".", "base.tfvars", "prod.tfvars")}, Clipboard: clipboard})
	expect := func(command string) {
		t.Helper()
		clipboard.Reset()
		d.Press("y")
		if text := copied(t, clipboard); !strings.HasSuffix(text, "\n$ tfpeel "+command+"\n") {
			t.Errorf("copied %q, want it to end in %q", text, command)
		}
	}
	d.Press("c").Type("second").Press("enter")
	expect("diff --left env/second.tfvars -var-file=base.tfvars --right prod.tfvars")
	d.Press("esc", "enter", "enter", "[")
	expect(`why 'acme_server.web["api"].size' --layer=1 -var-file=base.tfvars -var-file=prod.tfvars`)
}

func TestPossibleChangesAreFoldedUnderTheirCause(t *testing.T) {
	module := func(name string) map[string]string {
		return map[string]string{"main.tf": `resource "other_thing" "a" { name = "` + name + `" }
resource "terraform_data" "reader" {
  count = 3
  input = other_thing.a.id
}`}
	}
	entry := drive.Entry(drive.FS(module("new")), ".")
	entry.Host = withBase(module("old"))
	d := drive.Start(t, app.Config{Entries: []host.Entry{entry}}).Press("b")
	d.See("3 possible changes").Lack("reader[2]").Press("G", "enter").See("reader[2]").Press("enter").Lack("reader[2]")
}
