before { variables = { image = "v1" } }
simulate "acme_vm" {
  create             = "60s"
  destroy            = "10s"
  ready_after        = "20s"
  forces_replacement = ["image"]
}
service "etcd" {
  members     = "acme_vm.node"
  min_healthy = 2
}
