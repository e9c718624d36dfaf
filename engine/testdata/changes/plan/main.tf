variable "image" { default = "base-10" }
variable "disks" { type = map(number) }
variable "token" { sensitive = true }

resource "terraform_data" "vm" {
  triggers_replace = var.image
}

resource "terraform_data" "disk" {
  for_each = var.disks
  input    = { gb = each.value }
}

resource "terraform_data" "alarm" {
  input = { disk = terraform_data.disk["data"].id, kind = "full" }
}

resource "terraform_data" "hook" {
  input = var.token
}
