package cli_test

import (
	"strings"
	"testing"
)

func TestReviewSaysWhatLosesItsData(t *testing.T) {
	committed(t, map[string]string{"main.tf": `resource "aws_db_instance" "main" {}
resource "aws_volume_attachment" "logs" {}
`})
	writeFiles(t, map[string]string{"main.tf": "locals { a = 1 }\n"})
	got := tfpeel(t, "review").says("destroy aws_db_instance.main loses its data", "destroy aws_volume_attachment.logs")
	if n := strings.Count(got.stdout, "loses its data"); n != 1 {
		t.Errorf("%d resources lose their data:\n%s", n, got.stdout)
	}
}

func TestDiffListsEachValueUnderItsLineAndMasksSecrets(t *testing.T) {
	inFolder(t, map[string]string{
		"a.tfvars": "size = 1\nkey = \"old-" + secret + "\"\n", "b.tfvars": "size = 2\nkey = \"new-" + secret + "\"\n",
		"main.tf": `variable "size" {}
variable "key" { sensitive = true }
resource "terraform_data" "x" { input = { size = var.size, key = var.key } }
`,
	})
	got := tfpeel(t, "diff --left a.tfvars --right b.tfvars").
		says("b.tfvars:1 size = 2 ~ terraform_data.x input.size - 1 a.tfvars:1 + 2 b.tfvars:1", "input.key", "1 changed")
	if strings.Contains(got.stdout, secret) {
		t.Errorf("the secret shows:\n%s", got.stdout)
	}
}
