package cli_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/cli"
)

// standIn does what "terraform get" does for one git source.
const standIn = `#!/bin/sh
source=$(sed -n 's/^  source = "git::\(.*\)"$/\1/p' main.tf)
ref=${source#*ref=}
git clone -q --branch "${ref%%&*}" "${source%%\?*}" .terraform/modules/src || { echo "cannot get $source" >&2; exit 1; }
echo '{"Modules":[{"Key":"src","Source":"'"$source"'","Dir":".terraform/modules/src"}]}' > .terraform/modules/modules.json
`

func TestGetWithStandIn(t *testing.T) { testGet(t, standIn, "&token="+secret) }

func TestGetWithTerraform(t *testing.T) {
	program, err := exec.LookPath("terraform")
	if err != nil || exec.Command("unshare", "-rn", "true").Run() != nil {
		t.Skip("this needs terraform, and unshare to keep it off the network")
	}
	testGet(t, "#!/bin/sh\nexec unshare -rn '"+program+"' \"$@\"\n", "")
}

func testGet(t *testing.T, program, token string) {
	if runtime.GOOS != "linux" {
		t.Skip("this needs sh, and a cache folder that XDG_CACHE_HOME moves")
	}
	top := t.TempDir()
	write := func(name, text string) {
		name = filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	release := func(repository, tag, text string) {
		write(repository+"/main.tf", text)
		git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t && git tag -f "+tag)
		git.Dir = filepath.Join(top, repository)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	call := func(name, repository, ref string) string {
		return "module \"" + name + "\" {\n  source = \"git::file://" + top + "/" + repository + "?ref=" + ref + token + "\"\n}\n"
	}
	expect := func(line string, status int, want string) {
		t.Helper()
		var out bytes.Buffer
		got := cli.Run(t.Context(), strings.Fields(line), &out, &out)
		if got != status || !strings.Contains(out.String(), want) || strings.Contains(out.String(), secret) {
			t.Fatalf("%s: status %d, want %d with %q and no token:\n%s", line, got, status, want, &out)
		}
	}
	write("bin/terraform", program)
	t.Setenv("PATH", top+"/bin:"+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", top+"/cache")
	release("inner", "stable", `output "size" { value = "small" }`)
	write("outer/name.txt", "in-sub")
	write("outer/sub/main.tf", `output "name" { value = "${file("${path.module}/../name.txt")} ${path.module}" }`)
	release("outer", "v1.0.0", call("inner", "inner", "stable")+`output "size" { value = module.inner.size }`)
	write("root/main.tf", call("broken", "absent", "v1.0.0")+call("net", "outer", "v1.0.0")+
		`module "sub" { source = "./.terraform/modules/net/sub" }`)
	t.Chdir(top + "/root")

	expect("unknowns", 0, "tfpeel get")
	write("cache/tfpeel/modules/.fetching-99999999-1/main.tf", secret) // as a process that was killed leaves it
	expect("get", 1, "failed")
	expect("eval module.net.size", 0, "small")
	expect("eval module.sub.name", 0, "in-sub .terraform/modules/net/sub")

	write("root/main.tf", `module "absent" { source = "../checkout/sub" }`)
	expect("eval --module ../checkout=../outer module.absent.name", 0, "in-sub ../checkout/sub")
	if out, err := exec.Command("git", "-C", top+"/outer", "remote", "add", "origin", "git@git.example:o/outer.git").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	write("outer/live/main.tf", `module "own" { source = "git::https://git.example/o/outer.git//sub?ref=v9" }`)
	t.Chdir(top + "/outer/live")
	expect("eval --checkout module.own.name", 0, "in-sub .terraform/modules/own/sub")
	write("unit/terragrunt.hcl", "terraform {\n  source = \"git::file://"+top+"/outer?ref=v1.0.0"+token+"\"\n}\n")
	t.Chdir(top + "/unit")
	expect("get", 0, "cached")
	expect("eval module.inner.size", 0, "small")
	t.Chdir(top + "/root")

	write("root/main.tf", call("net", "outer", "v1.0.0"))
	release("inner", "stable", `output "size" { value = "large" }`)
	expect("get --all", 0, "--upgrade fetches it again")
	expect("eval module.net.size", 0, "small")
	expect("get --upgrade", 0, "fetched")
	expect("eval module.net.size", 0, "large")

	if beside, _ := os.ReadDir("."); len(beside) != 1 {
		t.Errorf("get wrote beside the configuration: %v", beside)
	}
	if entries, _ := os.ReadDir(top + "/cache/tfpeel/modules"); len(entries) != 2 {
		t.Errorf("the cache holds %v, want the two packages", entries)
	}
	err := filepath.WalkDir(top+"/cache", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(name) // a folder has none
		if filepath.Ext(name) != ".tf" && strings.Contains(name+string(content), secret) {
			t.Errorf("%s holds the token", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	t.Setenv("PATH", top+"/empty")
	expect("get --upgrade", 2, "terraform or tofu")
}
