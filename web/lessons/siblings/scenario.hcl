# Subnets that do not depend on each
# other can still conflict.
title = "Siblings that collide"

simulate "acme_network" {
  create = "5s"
}

simulate "acme_subnet" {
  create       = "10s"
  conflicts_on = "network"

  retry {
    attempts = 3
    delay    = "4s"
  }
}

variant "default" {}

variant "limited" {
  limit "acme_subnet.tier" {
    parallelism = 1
  }
}
