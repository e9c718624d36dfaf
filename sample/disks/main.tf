locals {
  # One map for each machine, merged into one entry for each disk.
  volumes = merge([
    for host, vm in var.machines : {
      for n in range(length(vm.disk_names)) : "${host}-${n}" => {
        name = vm.disk_names[n]
        gb   = vm.disk_sizes[n]
        kind = vm.disk_types[n]
      }
    }
  ]...)
}

module "disks" {
  source  = "./disks"
  volumes = local.volumes
  resized = var.resized
  zone    = var.zone
}

module "machines" {
  source   = "./machines"
  machines = var.machines
  disks    = local.volumes
  network  = var.network
  zone     = var.zone
}

output "total_gb" {
  value = sum([for disk in module.disks.created : disk.gb])
}
