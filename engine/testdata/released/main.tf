data "aws_availability_zones" "all" {}
data "aws_region" "each" { for_each = toset(["a", "b c"]) }
data "terraform_remote_state" "net" { backend = "local" }
module "vpc" { source = "example/vpc/aws" }
locals {
  zones   = data.aws_availability_zones.all.names
  region  = data.aws_region.each["b c"].name
  subnets = data.terraform_remote_state.net.outputs.subnets
  vpc     = module.vpc.vpc_id
  banner  = module.vpc.banner
}
