variable "release" {}

variable "password" {
  default = "hunter2-not-a-real-secret"
}

resource "terraform_data" "certificate" {
  triggers_replace = var.release

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "gateway" {
  input = [terraform_data.certificate.id, "hunter2-not-a-real-secret"]
}

resource "terraform_data" "network" {
  input = { "hunter2-not-a-real-secret" = var.password }
}

locals {
  network = terraform_data.network.id
}

moved {
  from = terraform_data.server
  to   = terraform_data.node
}

resource "terraform_data" "node" {
  count            = 3
  input            = local.network
  triggers_replace = var.release
}

resource "terraform_data" "record" {
  count            = 3
  triggers_replace = terraform_data.node[2 - count.index].id
}

resource "terraform_data" "audit" {
  lifecycle {
    replace_triggered_by = [terraform_data.gateway]
  }
}
