# Three machines share a host that
# can clone only one at full speed.
title = "One slow backend"

simulate "acme_vm" {
  create   = "5m"
  timeout  = "8m"
  capacity = 1
}

simulate "other_bucket" {
  create = "2m"
}

variant "default" {}

variant "in_turn" {
  parallelism = 1
}
