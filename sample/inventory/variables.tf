variable "nodes" {
  description = "The servers' names."
  type        = list(string)
  default     = ["web"]
}

variable "image" {
  type    = string
  default = "ubuntu-24.04"
}

variable "user" {
  description = "The account that the image lets in over SSH."
  type        = string
  default     = "ubuntu"
}
