# Values that tfpeel cannot know offline. Use with --assume-file.
format = 1

data.aws_availability_zones.*.names = ["eu-west-1a", "eu-west-1b"]
data.aws_region.each["b c"].name = "eu-west-1"
data.terraform_remote_state.net.outputs.subnets = {
  a = { id = "subnet-1", public = true, size = 24 }
}
module.vpc.vpc_id = "vpc-1"
module.vpc.banner = "héllo $${x}\n"
