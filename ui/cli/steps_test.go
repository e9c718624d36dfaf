package cli_test

import (
	"maps"
	"os"
	"testing"

	"github.com/tfpeel/tfpeel/sample"
)

func TestSteps(t *testing.T) {
	files := maps.Clone(fleet)
	files["more.tf"] = `locals { big = { for k, v in merge(var.sizes, { logs = 1 }) : k => v if v > 5 } }`
	inFolder(t, files)
	tfpeel(t, "steps google_compute_disk.data -var-file=big.tfvars").exits(0).says(
		`2 each.key = "logs", each.value = 20`, "written at big.tfvars:2")
	tfpeel(t, "steps local.big").exits(0).says("filtered out: v > 5 is false (v = 1)", "replaces 10 from step 1")
	tfpeel(t, "steps terraform_data.bastion").exits(0).says("count is 0 because var.bastion is false")
	tfpeel(t, "steps google_compute_instance.vm --json").exits(0).lacks(secret).
		holds("/expansions/0/kind", `"dynamic"`, "/expansions/0/steps/0/address", `"google_compute_instance.vm.attached_disk[0]"`,
			"/expansions/1/steps/0/key", `"logs"`)
	tfpeel(t, "steps var.zone").exits(2).says("var.zone has no steps")
}

func TestRender(t *testing.T) {
	if err := os.CopyFS(inFolder(t, nil), sample.FS()); err != nil {
		t.Fatal(err)
	}
	const hosts = "render -chdir=inventory local_file.hosts.content -var-file=site.tfvars -var-file=app.tfvars -var-file=cache.tfvars"
	tfpeel(t, hosts).exits(0).says("db ansible_host=‹module.nodes.openstack_compute_instance_v2.node[2].access_ip_v4›")
	tfpeel(t, hosts+" --json").holds("/complete", "false", "/lines/0/pieces/1/kind", `"hole"`)
	want := "gateway ansible_host=g\n\n[nodes]\nweb ansible_host=n\ncache ansible_host=n\ndb ansible_host=n\n\n" +
		"[nodes:vars]\nansible_user=debian\nansible_ssh_common_args='-J debian@g'\n"
	assumed := tfpeel(t, hosts,
		`--assume=openstack_networking_floatingip_v2.gateway.address="g"`, `--assume=openstack_compute_instance_v2.*.access_ip_v4="n"`)
	if assumed.exits(0); assumed.stdout != want {
		t.Errorf("the finished file is %q, want %q", assumed.stdout, want)
	}
	tfpeel(t, hosts+" --state applied.tfstate.json").exits(0).lacks("‹")
	tfpeel(t, "render -chdir=inventory/first-attempt local_file.ssh -var-file=app.tfvars").exits(1).says("ssh.tftpl:2: Unknown variable")
	tfpeel(t, "render -chdir=inventory var.nodes").exits(2).says("not one string or one template")
}

func TestRenderKeepsEveryByte(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `output "o" { value = "a\tb\r\nc" }`})
	if got := tfpeel(t, "render output.o").exits(0).stdout; got != "a\tb\r\nc" {
		t.Errorf("got %q", got)
	}
}
