variable "apps" {
  description = "What each app may reach. The lists run in parallel."
  type = map(object({
    ports     = list(string)
    protocols = list(string)
  }))
  default = {}
}

variable "common" {
  description = "What every app may reach."
  type = object({
    ports     = list(string)
    protocols = list(string)
  })
  default = { ports = [], protocols = [] }
}

variable "namespace" {
  type    = string
  default = "dev"
}
