# Frozen: this is format 1 as first released. Add another file, and never edit this one.
format = 1

environment "prod" {
  roots     = ["components/*"]
  var_files = ["environments/prod/common.tfvars", "environments/prod/${root.name}.tfvars"]
  vars = {
    env  = "prod"
    part = root.name
  }
  workspace    = "prod"
  assume_files = ["environments/prod/assumed.hcl"]
}

environment "東京" { roots = ["components/app"] }

module "git::https://example.com/network.git" { dir = "network" }

ignore = ["lexical-order"]
