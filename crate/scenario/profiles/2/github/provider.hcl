# The github provider. Whatever `assumed` lists has no source. Paths that start with github/ are in
# integrations/terraform-provider-github.

# The time of a change includes the second for which the provider rests after each write.
simulate "provider.github" {
  latency = { min = "1.2s", max = "2s" }
  read    = { median = "400ms", p95 = "1s" }
  assumed = ["latency", "read"]
}

# The provider sends one request at a time, unless it is told otherwise or uses its newer client.
simulate "provider.github" {
  when         = try(provider.parallel_requests, false) != true && try(provider.legacy_client, true) != false
  locks_on     = true
  lock_actions = ["create", "update", "destroy", "read"]
  source       = "github/transport.go; github/provider.go"
}

simulate "provider.github" {
  source = "https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api; github/transport.go"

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

# GitHub publishes this limit on creating content, but does not say which requests count. Every create is taken to
# count.
simulate "provider.github" {
  source  = "https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api"
  assumed = ["rate_limit"]

  rate_limit {
    actions = ["create"]
    window  = "1h"
    burst   = 500
    error   = "403 secondary rate limit exceeded"
  }
}

# Unique names. Secrets, memberships and branches are missing because creating one again succeeds.

simulate "github_repository" {
  unique       = "name"
  unique_error = "422 name already exists"
  source       = "github/transport_test.go"
}

simulate "github_team" {
  unique       = "name"
  unique_error = "422 Name must be unique"
  source       = "integrations/terraform-provider-github#724"
}

simulate "github_branch_protection" {
  unique       = ["pattern", "repository_id"]
  unique_error = "Name already protected"
  source       = "integrations/terraform-provider-github#1699"
}

simulate "github_actions_variable" {
  unique       = ["variable_name", "repository"]
  unique_error = "409 Variable already exists"
  source       = "github/resource_github_actions_variable_test.go"
}

simulate "github_actions_environment_variable" {
  unique       = ["variable_name", "environment", "repository"]
  unique_error = "409 Variable already exists"
  source       = "github/resource_github_actions_environment_variable_test.go"
}

simulate "github_actions_organization_variable" {
  unique       = "variable_name"
  unique_error = "409 Variable already exists"
  source       = "github/resource_github_actions_organization_variable_test.go"
}
