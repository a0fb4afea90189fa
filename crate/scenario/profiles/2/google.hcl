# The google provider. docs/profiles.md has the sources of these figures. Whatever `assumed` lists has none.

simulate "provider.google" {
  latency            = { median = "4s", p95 = "15s" }
  read               = { median = "400ms", p95 = "1s" }
  timeout            = "20m"
  forces_replacement = ["name", "project", "region", "zone", "location", "network"]
  assumed            = ["latency", "read", "timeout", "forces_replacement"]

  retry {
    delay  = "500ms"
    growth = "fibonacci"
  }
}

simulate "google_compute_*" {
  latency = { median = "12s", p95 = "25s" }
  read    = { median = "400ms", p95 = "1s" }
  assumed = ["latency", "read"]

  rate_limit {
    actions = ["create", "update", "destroy"]
    window  = "1m"
    burst   = 1500
    error   = "403 rateLimitExceeded"
  }

  rate_limit {
    actions = ["read"]
    window  = "1m"
    burst   = 1500
    error   = "403 rateLimitExceeded"
  }
}

simulate "google_compute_network" {
  create          = ["11s", "27s", "38s", "38s", "44s", "47s", "50s", "58s"]
  destroy         = ["21s", "21s", "41s", "47s", "47s", "49s", "53s", "66s", "68s"]
  create_timeout  = "20m"
  destroy_timeout = "20m"
  unique          = ["name", "project"]
}

# A range that contains the old one is really an update.
simulate "google_compute_subnetwork" {
  create             = ["12s", "13s", "21s", "21s", "21s", "22s", "23s", "23s"]
  create_timeout     = "20m"
  destroy_timeout    = "20m"
  unique             = ["name", "region", "project"]
}

simulate "google_compute_network_peering" {
  create_timeout  = "4m"
  destroy_timeout = "4m"
  locks_on        = "network"
}

simulate "google_compute_instance" {
  create             = ["12s", "12s", "13s", "15s", "18s", "19s", "19s", "20s", "116s"]
  destroy            = ["17s", "20s", "21s", "21s", "25s", "25s", "25s", "51s", "99s"]
}

simulate "google_container_cluster" {
  create          = ["213s", "214s", "325s", "403s", "562s"]
  update          = "3m"
  destroy         = ["164s", "189s", "220s"]
  create_timeout  = "40m"
  destroy_timeout = "40m"
  assumed         = ["update"]
}

simulate "google_container_node_pool" {
  create  = "1m30s"
  update  = "3m"
  destroy = "4m"
  assumed = ["create", "update", "destroy"]
}

simulate "google_sql_database_instance" {
  create             = ["175s", "568s"]
  update             = "1m"
  destroy            = "2m"
  create_timeout     = "90m"
  destroy_timeout    = "90m"
  unique             = ["name", "project"]
  assumed            = ["update", "destroy"]
}

simulate "google_sql_database" {
  locks_on = ["instance", "project"]
}

simulate "google_project_service" {
  create             = ["500ms", "4s", "4s", "4s", "5s", "5s", "24s", "134s"]
}

# Data sources

simulate "data.google_compute_zones" {
  assumed = ["values"]
  values = {
    names = tolist([for zone in ["a", "b", "c"] : "${try(self.region, provider.region, "us-central1")}-${zone}"])
  }
}

simulate "data.google_client_config" {
  assumed = ["values"]
  values = {
    project = try(provider.project, "example-project")
    region  = try(provider.region, "us-central1")
    zone    = try(provider.zone, "${provider.region}-a", "us-central1-a")
  }
}

simulate "data.google_project" {
  assumed = ["values"]
  values = [for project in [try(self.project_id, provider.project, "example-project")] : {
    id         = "projects/${project}"
    name       = project
    number     = "123456789012"
    project_id = project
  }][0]
}

simulate "data.google_compute_image" {
  assumed = ["values"]
  values = [for name in [try(self.name, "${self.family}-v20250101")] : {
    name      = name
    id        = "projects/${try(self.project, provider.project, "example-project")}/global/images/${name}"
    self_link = "https://www.googleapis.com/compute/v1/projects/${try(self.project, provider.project, "example-project")}/global/images/${name}"
  }][0]
}

simulate "data.google_iam_policy" {
  assumed = ["values"]
  values  = { policy_data = jsonencode({ bindings = try(self.binding, []) }) }
}
