# Two security groups that name each
# other, and a resource that names
# itself.
title = "Cycles"

simulate "provider.acme" {
  create = "10s"
}

variant "groups" {}

variant "cluster" {
  change { source = "./cluster" }
}
