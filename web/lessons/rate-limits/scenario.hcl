# One provider has a rate limit, and
# another needs high parallelism.
title = "Too many requests"

simulate "provider.acme" {
  create = "250ms"

  rate_limit {
    per_second = 1
    burst      = 5
  }

  retry {
    attempts = 3
    delay    = "1s"
  }
}

simulate "provider.other" {
  create = "10s"
}

variant "default" {}

variant "in_turn" {
  parallelism = 1
}
