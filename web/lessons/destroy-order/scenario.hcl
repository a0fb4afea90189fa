# One changed line, and the chain of
# replacements that follows.
title = "Destroy runs backwards"

before {
  source = "./before"
}

simulate "provider.acme" {
  create             = "20s"
  destroy            = "10s"
  forces_replacement = ["*"]
}

# Left to choose, the cloud picks a.
simulate "acme_subnet" {
  values = { zone = "a" }
}

service "app" {
  members = "acme_vm.app"
}

variant "today" {}
