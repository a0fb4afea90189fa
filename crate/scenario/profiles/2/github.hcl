# The github provider. docs/profiles.md has the sources of these figures. Whatever `assumed` lists has none.

simulate "provider.github" {
  # The provider sends one request at a time, and rests for a second after each write.
  latency  = { min = "1.2s", max = "2s" }
  read     = { median = "400ms", p95 = "1s" }
  locks_on = true
  assumed  = ["latency", "read"]

  # Creating content has a lower limit of its own.
  rate_limit {
    actions = ["create"]
    window  = "1h"
    burst   = 500
    error   = "403 secondary rate limit exceeded"
  }

  rate_limit {
    actions = ["update", "destroy", "read"]
    window  = "1h"
    burst   = 5000
    error   = "403 API rate limit exceeded"
  }

  retry {
    retry_after = true
  }
}

simulate "github_repository" {
  create = ["4s", "5s", "6s", "6s", "6s", "6s", "7s"]
}
