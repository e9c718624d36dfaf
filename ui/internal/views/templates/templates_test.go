package templates_test

import (
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/drive"
)

func TestAnOutputLineLeadsToItsServer(t *testing.T) {
	for _, width := range []int{80, 140} {
		d := drive.Sample(t, "inventory").Resize(width, 24).Press("5").On("local_file.hosts.content").Press("enter", "j", "j", "j", "j")
		d.On("cache ansible_host=‹", "node[1].access_ip_v4›").Row("5 ┃", "${name}").See(`n = 1, name = "cache"`, "cache.tfvars:4")
		d.Press("enter", "enter").See("[1 Instances]", "node[1]").Press("esc", "esc").On("cache ansible_host")
		d.Press("x").See("[3 Expand]").On(`name = "cache"`).Press("esc").On("cache ansible_host")
		d.Press("[").On("db ansible_host").Press("esc").On("local_file.hosts.content", "hosts.tftpl")
	}
}

func TestStrippedWhitespaceCanBeShown(t *testing.T) {
	d := drive.Sample(t, "inventory").Press("5", "/").Type("ssh").Press("enter", "enter").Lack("↵")
	d.Press("~").See("~↵Host·web↵", "··ProxyJump·gateway↵").Press("~").Lack("↵")
}

func TestAnErrorIsOnTheTemplatesOwnLine(t *testing.T) {
	d := drive.Files(t, map[string]string{
		"main.tf": `resource "acme_vm" "a" { user_data = base64encode(templatefile("t.tftpl", { ips = [1] })) }`,
		"t.tftpl": "fine\nip=${ips[3]}\nstill here\n",
	})
	d.Press("t").On("ip=‹Invalid index›").Row("2 ┃", "${ips[3]}").See("t.tftpl:2", "still here")
}

func TestAnyStringCanBeTakenApart(t *testing.T) {
	d := drive.Files(t, map[string]string{
		"main.tf": "variable \"v\" { default = \"x\" }\nresource \"acme_vm\" \"a\" { name = \"vm-${var.v}\" }",
	})
	d.Press("5").See("Nothing at this layer uses templatefile").Press("1", "tab", "t").On("vm-x").Row("${var.v}", `"x"`, "main.tf:1")
}
