variable "volumes" {
  type = map(object({ name = string, gb = number, kind = string }))
}

variable "resized" {
  type = map(number)
}

variable "zone" {
  type = string
}

resource "google_compute_disk" "data" {
  for_each = var.volumes

  name = each.value.name
  size = lookup(var.resized, each.value.name, each.value.gb)
  type = each.value.kind
  zone = var.zone
}

output "created" {
  value = {
    for key, disk in google_compute_disk.data :
    key => { name = disk.name, gb = disk.size }
  }
}
