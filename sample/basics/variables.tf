variable "teams" {
  type    = set(string)
  default = ["web"]
}

variable "location" {
  type    = string
  default = "US"
}
