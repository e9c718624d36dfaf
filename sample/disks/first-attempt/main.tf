variable "machines" {
  type = map(object({
    disk_names = list(string)
    disk_sizes = list(number)
  }))
  default = {}
}

resource "google_compute_disk" "data" {
  for_each = var.machines

  name = each.value.disk_names
  size = each.value.disk_sizes
  zone = "europe-west1-b"
}
