terraform {
  required_providers {
    null = { source = "registry.terraform.io/hashicorp/null" }
  }
}

variable "server" {}

resource "null_resource" "this" {
  triggers = { server = var.server }
}
