# This works only in OpenTofu.

variable "production" {
  default = true
}

resource "acme_bucket" "logs" {
  lifecycle {
    enabled = var.production
  }
}

module "backup" {
  source = "../backup"

  lifecycle {
    enabled = var.production
  }
}
