# Learn what decides the order, and
# how much parallelism can help.
title = "References decide the order"

simulate "acme_network" {
  create = "10s"
}

simulate "acme_database" {
  create = "1m"
}

simulate "acme_vm" {
  create = "20s"
}

simulate "acme_app" {
  create = "10s"
}

simulate "acme_certificate" {
  create = "30s"
}

variant "two_slots" {
  parallelism = 2
}

variant "ten_slots" {
  parallelism = 10
}
