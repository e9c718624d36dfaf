variable "shared" {
  description = "Every secret, with a value for each attribute."
  type = map(object({
    namespace = string
    cluster   = string
    server    = string
  }))
  default = {}
}

variable "by_region" {
  description = "What a region changes."
  type = map(object({
    cluster = optional(string)
  }))
  default = {}
}

variable "by_cluster" {
  description = "What one cluster changes."
  type = map(object({
    namespace = optional(string)
    server    = optional(string)
  }))
  default = {}
}

# Kept apart, since sensitive covers the whole of a variable.
variable "tokens" {
  type      = map(string)
  default   = {}
  sensitive = true
}
