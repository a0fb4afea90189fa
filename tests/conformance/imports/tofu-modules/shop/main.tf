terraform {
  required_providers {
    null = { source = "registry.terraform.io/hashicorp/null" }
  }
}

variable "base" {}
variable "disks" {}

resource "null_resource" "server" {
  triggers = { base = var.base }
}

module "disk" {
  source = "../disk"
  count  = var.disks
  server = null_resource.server.id
}

output "server" {
  value = null_resource.server.id
}
