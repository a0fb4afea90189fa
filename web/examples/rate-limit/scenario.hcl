# One provider is throttled until it runs out of
# retries. A limit on it alone avoids that.
title = "Stay under a rate limit"

simulate "provider.acme" {
  latency = "1s"

  rate_limit {
    per_second = 2
    burst      = 4
  }

  retry {
    attempts = 3
    delay    = "1s"
  }
}

simulate "provider.other" {
  latency = "12s"
}

variant "today" {}

variant "limited" {
  limit "provider.acme" {
    parallelism = 2
  }
}
