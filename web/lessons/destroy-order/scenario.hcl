# One changed line causes a whole
# chain of replacements.
title = "Destroy runs backwards"

before {
  source = "./before"
}

simulate "provider.acme" {
  create             = "20s"
  destroy            = "10s"
  forces_replacement = ["*"]
}

# By default the cloud picks zone a.
simulate "acme_subnet" {
  values = { zone = "a" }
}

service "app" {
  members = "acme_vm.app"
}

variant "today" {}
