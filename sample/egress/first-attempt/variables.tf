variable "apps" {
  type = map(object({
    ports     = list(string)
    protocols = list(string)
  }))
  default = {}
}
