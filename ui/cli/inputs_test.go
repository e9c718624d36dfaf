package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfpeel/tfpeel/ui/cli"
)

func TestInputs(t *testing.T) {
	dir := inFolder(t, fleet)
	for line, want := range map[string]string{
		"eval var.zone -var-file=b.tfvars":                                "b",
		"eval --var-file b.tfvars var.zone":                               "b",
		"-var-file b.tfvars eval var.zone":                                "b",
		"eval var.zone -var zone=x -var-file=b.tfvars":                    "b",
		"-var-file=b.tfvars eval -var=zone=x var.zone":                    "x",
		"eval var.zone -var zone=x,y=z":                                   "x,y=z",
		"eval var.zone -var-file=b*.tfvars":                               "c",
		"eval var.zone -var-file=b.tfvars -var zone=x --layer 1":          "b",
		"eval var.zone -var-file=b.tfvars -layer=0":                       "a",
		"eval terraform.workspace --workspace prod":                       "prod",
		"eval var.zone -out plan -input=false -lock -target=a -target b":  "a",
		"eval var.zone -no-color -refresh=false -parallelism=4 -destroy ": "a",
	} {
		if got := tfpeel(t, line).exits(0).stdout; got != `"`+want+"\"\n" {
			t.Errorf("tfpeel %s gives %s, want %q", line, got, want)
		}
	}
	tfpeel(t, "eval var.zone -var-file", filepath.Join(dir, "b.tfvars")).says(`"b"`)
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	tfpeel(t, "eval var.zone -var-file=~/b.tfvars").says(`"b"`)
	t.Setenv("TF_VAR_zone", "from-env")
	tfpeel(t, "why var.zone").says(`"from-env"`, "TF_VAR_zone")
}

func TestANamedFileMayBeAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no /dev/fd")
	}
	archive, err := txtar.ParseFile("testdata/fixture/estate.txtar")
	must(t, err)
	estate, err := txtar.FS(archive)
	must(t, err)
	must(t, os.CopyFS(inFolder(t, nil), estate))
	pipe := func(text string) string {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = reader.Close() })
		fmt.Fprint(writer, text)
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("/dev/fd/%d", reader.Fd())
	}
	const piped, state = `size = "piped"`, `{"version": 4, "resources": []}`
	tfpeel(t, "eval var.size -chdir=roots/app --env prod", "-var-file="+pipe(piped), "--state="+pipe(state)).exits(0).says(`"piped"`)
	tfpeel(t, "find piped --all", "-var-file="+pipe(piped)).exits(0).says("in 4 of 4 environments")
	tfpeel(t, "diff roots/app --left-env dev --right-env prod", "-var-file="+pipe(piped)).exits(0).lacks("input.size")
}

func TestWrongCalls(t *testing.T) {
	files := maps.Clone(fleet)
	files["empty/notes.txt"], files["tour.hcl"] = "", "format = 1\n"
	inFolder(t, files)
	for line, want := range map[string]string{
		"show -var-file=absent.tfvars": "absent.tfvars",
		"show --state absent.json":     "absent.json",
		"show --schema absent.json":    "absent.json",
		"show --assume-file absent":    "absent",
		"show empty":                   "no .tf or .tofu files",
		"empty":                        "try 'tfpeel demo'",
		"-chdir=absent show":           "cannot open the folder absent",
		"main.tf":                      "main.tf is a file",
		"shwo":                         "neither a folder nor a command",
		"show --colour":                "See 'tfpeel show --help'",
		"show -var-file":               "needs an argument",
		"show -var-file=":              "it is empty",
		"show --layer 1":               "there is no layer 1",
		"show --layer x":               "a layer is a number",
		"show --module x":              "expected SOURCE=DIR",
		"--tour absent.hcl":            "cannot read the tour absent.hcl",
		"--tour tour.hcl":              "tour.hcl:",
	} {
		if o := tfpeel(t, line).exits(2).says(want); o.stdout != "" {
			t.Errorf("tfpeel %s wrote to standard output: %s", line, o.stdout)
		}
	}
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	inFolder(t, fleet)
	for _, line := range []string{
		"show", "layers", "why var.token", "why google_compute_instance.vm", "uses var.token", "eval var.token",
		"diff --left b.tfvars --right token.tfvars",
	} {
		for _, format := range []string{"", " --json"} {
			tfpeel(t, line+format).exits(0).says("(sensitive)").lacks(secret)
			tfpeel(t, line+format+" --show-sensitive").exits(0).says(secret)
		}
	}
}

func TestSecretsAreMaskedInErrors(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf":          "variable \"pin\" {\n  type      = number\n  sensitive = true\n}\n",
		"terraform.tfvars": `pin = "` + secret + `"`,
	})
	for _, line := range []string{"show", "check", "check --json", "check --format sarif", "layers"} {
		tfpeel(t, line).exits(1).lacks(secret)
	}
}

func TestEscapeCodesStayText(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `resource "terraform_data" "d" {
  for_each = toset(["\u001b[2J\u009b\u202e"])
  input    = { (each.key) = each.key }
}
output "o" { value = local.absent } # ` + "\x1b[2J\u009b\u202e\n"})
	for _, line := range []string{"show", "show --json", "check", "why terraform_data.d", "why terraform_data.d --json"} {
		tfpeel(t, line).says(`\u001b[2J`).lacks("\x1b", "\u009b", "\u202e")
	}
	tfpeel(t, "why", "var.\x1b[2J").exits(2).lacks("\x1b")
}

func TestClosedPipeIsQuiet(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": "resource \"terraform_data\" \"d\" {\n  count = 3000\n  input = count.index\n}\n"})
	reader, writer, err := os.Pipe()
	if err = errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	for _, line := range []string{"show", "show --json", "check"} {
		var stderr bytes.Buffer
		if status := cli.Run(t.Context(), strings.Fields(line), writer, &stderr); status != 0 || stderr.Len() > 0 {
			t.Errorf("tfpeel %s: exit %d, and %q", line, status, &stderr)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOtherWriteErrorsAreReported(t *testing.T) {
	inFolder(t, fleet)
	var stderr bytes.Buffer
	status := cli.Run(t.Context(), []string{"show"}, fullDisk{}, &stderr)
	if status != 2 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("exit %d, and %q", status, &stderr)
	}
}
