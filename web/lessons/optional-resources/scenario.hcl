# Add an on/off switch to resources
# that exist, and leave it on.
title = "Optional resources"

before {
  source = "./before"
}

simulate "provider.acme" {
  create  = "20s"
  destroy = "10s"
}

variant "count" {}

variant "enabled" {
  dialect = "opentofu"

  change { source = "./enabled" }
}
