variable "environment" {
  type = string
}

variable "servers" {
  description = "The names of the web servers."
  type        = set(string)
  default     = ["web-1"]
}

variable "machine_type" {
  type    = string
  default = "e2-small"
}

variable "disk_gb" {
  type    = number
  default = 20
}

variable "backup_days" {
  type    = number
  default = 1
}
