variable "production" {
  default = true
}

resource "acme_bucket" "logs" {
  count = var.production ? 1 : 0
}

module "backup" {
  source = "./backup"
  count  = var.production ? 1 : 0
}
