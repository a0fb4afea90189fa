# Machines cloned together slow each other down
# and all time out. One at a time, they succeed.
title = "Clone machines on a slow host"

simulate "acme_vm" {
  create   = "5m"
  timeout  = "10m"
  capacity = 1
}

simulate "acme_record" {
  latency = "30s"
}

variant "today" {}

variant "in_turn" {
  limit "acme_vm.clone" {
    parallelism = 1
  }
}
