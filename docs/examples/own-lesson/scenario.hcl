simulate "acme_vm" {
  create = "1m"
}

variant "slow" {
  parallelism = 1
}
