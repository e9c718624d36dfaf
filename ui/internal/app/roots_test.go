package app_test

import "testing"

// linkedEstate has two environments of a root, and of another that reads it.
func linkedEstate() map[string]string {
	return map[string]string{
		".git/HEAD": "",
		"network/main.tf": `terraform {
  backend "s3" { bucket = "b" }
}
variable "cidr" {}
resource "terraform_data" "vpc" {}
output "cidr" { value = var.cidr }
output "id" { value = terraform_data.vpc.id }`,
		"network/dev.tfvars":     `cidr = "10.1.0.0/16"`,
		"network/prod.tfvars":    `cidr = "10.2.0.0/16"`,
		"network/dev.tfbackend":  `key = "dev"`,
		"network/prod.tfbackend": `key = "prod"`,
		"app/main.tf": `provider "acme" {}
variable "env" {}
data "terraform_remote_state" "network" {
  backend = "s3"
  config  = { bucket = "b", key = var.env }
}
resource "acme_server" "web" {
  range = data.terraform_remote_state.network.outputs.cidr
  vpc   = data.terraform_remote_state.network.outputs.id
}`,
		"app/dev.tfvars":  `env = "dev"`,
		"app/prod.tfvars": `env = "prod"`,
	}
}

func TestATraceLeadsIntoAnotherRootAndBack(t *testing.T) {
	d := startEstate(t, linkedEstate(), "app").Type("prod").Press("enter").Press("/").Type("acme_server").Press("enter", "enter")
	d.Row("range", "10.2.0.0/16", "from network").Row("vpc", "terraform_data.vpc.id", "from network")
	d.Press("enter").On("10.2.0.0/16", "prod.tfvars:1")
	d.Press("enter").See("This is network (prod)", `cidr = "10.2.0.0/16"`)
	d.Press("esc").Lack("This is network").On("10.2.0.0/16", "prod.tfvars:1")
	d.Press("k", "enter").See("This is network (prod)", "var.cidr").Lack("acme_server")
	d.Press("u").Row("app (prod)", "acme_server.web.range").Lack("app (dev)")
}

func TestAnEnvironmentOpensAsAWhole(t *testing.T) {
	d := startEstate(t, linkedEstate(), ".").Type("all prod").Press("enter")
	d.See("All of prod").On("network", "1 resource", "feeds").Press("j").On("app", "reads")
	d.Press("/").Type("10.2.0").Press("enter").Row("network", "var.cidr").Row("app", "acme_server.web.range")
	d.Press("g", "enter").See("This is network (prod)")
}
