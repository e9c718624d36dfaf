# Written in an editor: no format line, comments, a bare word and a heredoc.
data.aws_availability_zones.*.names = [
  "eu-west-1a", # the first
  "eu-west-1b",
]

data.aws_region.each.name = eu-west-1
data.terraform_remote_state.net.outputs.subnets = {
  a = { id = "subnet-1", public = true, size = 24 }
}
module.vpc.vpc_id = "vpc-1" // after a value
module.vpc.banner = <<-EOT
  héllo $${x}
EOT
