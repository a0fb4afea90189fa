# Two security groups refer to each
# other, and a resource refers to
# itself.
title = "Cycles"

simulate "provider.acme" {
  create = "10s"
}

variant "groups" {}

variant "cluster" {
  change { source = "./cluster" }
}
