variable "machines" {
  type = map(object({ size = string, disk_names = list(string) }))
}

variable "disks" {
  description = "Disks by key: the machine's name, a dash, a number."
  type        = map(object({ name = string }))
}

variable "network" {
  type = string
}

variable "zone" {
  type = string
}

resource "google_compute_instance" "vm" {
  for_each = var.machines

  name         = each.key
  machine_type = each.value.size
  zone         = var.zone

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }

  dynamic "attached_disk" {
    for_each = range(length(each.value.disk_names))
    iterator = n
    content {
      source = var.disks["${each.key}-${n.value}"].name
    }
  }

  network_interface {
    network = var.network
  }
}

output "attached" {
  value = {
    for host, vm in google_compute_instance.vm :
    host => vm.attached_disk[*].source
  }
}
