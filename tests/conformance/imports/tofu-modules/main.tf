terraform {
  required_providers {
    null = { source = "registry.terraform.io/hashicorp/null" }
  }
}

variable "image" {
  default = "v1"
}

variable "disks" {
  default = 1
}

provider "null" {
  alias = "west"
}

resource "null_resource" "base" {
  triggers = { image = var.image, token = sensitive("hunter2-not-a-real-secret") }
}

module "shop" {
  source    = "./shop"
  for_each  = toset(["eu west", "a.b: Creating... \"é\" [1m]"])
  providers = { null = null.west }
  base      = null_resource.base.id
  disks     = var.disks
}

resource "null_resource" "dns" {
  for_each = module.shop
  triggers = { server = each.value.server }
}
