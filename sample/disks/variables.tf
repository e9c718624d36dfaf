variable "machines" {
  description = "Machines by name. The three lists run in parallel."
  type = map(object({
    size       = string
    disk_names = list(string)
    disk_sizes = list(number)
    disk_types = list(string)
  }))
  default = {
    demo = {
      size       = "e2-micro"
      disk_names = ["demo-data"]
      disk_sizes = [10]
      disk_types = ["pd-standard"]
    }
  }
}

variable "resized" {
  description = "Sizes in GB, by disk name, that win over disk_sizes."
  type        = map(number)
  default     = {}
}

variable "zone" {
  type    = string
  default = "us-central1-a"
}

variable "network" {
  type    = string
  default = "default"
}
