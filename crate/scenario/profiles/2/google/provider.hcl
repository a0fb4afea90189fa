# The google provider. Paths are under its google folder. Whatever `assumed` lists has no source.

# A typical change sends one write. The services below count its polling and its final read separately from writes.
simulate "provider.google" {
  latency            = { median = "4s", p95 = "15s" }
  read               = { median = "400ms", p95 = "1s" }
  timeout            = "20m"
  forces_replacement = ["name", "project", "region", "zone", "location", "network"]
  source             = "transport/retry_transport.go"
  assumed            = ["latency", "read", "timeout", "forces_replacement"]

  retry {
    delay  = "500ms"
    growth = "fibonacci"
  }
}

# A change of labels alone is quick, however slow the other updates of a type are. So is one of the arguments that only say
# how to change or destroy the object later, for which some types still send a request.
simulate "provider.google" {
  when = length(changes) > 0 && length(setsubtract(changes, [
    "allow_stopping_for_update", "delete_contents_on_destroy", "deletion_policy", "deletion_protection",
    "disable_dependent_services", "disable_on_destroy", "effective_labels", "force_delete", "force_destroy", "labels",
    "resource_labels", "terraform_labels",
  ])) == 0
  update  = { median = "4s", p95 = "15s" }
  assumed = ["update"]
}

# The provider only reads the object again.
simulate "provider.google" {
  when    = length(changes) == 1 && contains(changes, "deletion_policy")
  update  = { median = "400ms", p95 = "1s" }
  assumed = ["update"]
}

# These types send no change for their safeguards either.
simulate "provider.google" {
  types = [
    "google_active_directory_domain", "google_alloydb_cluster", "google_bigquery_table", "google_container_cluster",
    "google_dataproc_metastore_federation", "google_folder", "google_memcache_instance",
    "google_privateca_certificate_authority", "google_redis_instance", "google_secret_manager_regional_secret",
    "google_secret_manager_secret", "google_vertex_ai_feature_online_store", "google_vertex_ai_featurestore",
    "google_workflows_workflow",
  ]
  when    = length(changes) > 0 && length(setsubtract(changes, ["deletion_policy", "deletion_protection", "force_destroy"])) == 0
  update  = { median = "400ms", p95 = "1s" }
  assumed = ["update"]
}

# The provider only forgets such an object.
simulate "provider.google" {
  when              = try(self.deletion_policy, "") == "ABANDON"
  destroy           = "100ms"
  locked_while_used = false
  source            = "services/compute/resource_compute_subnetwork.go"
  assumed           = ["destroy"]
}

simulate "google_project_service" {
  when    = try(self.disable_on_destroy, false) != true
  destroy = "100ms"
  assumed = ["destroy"]
}

# No log of this type was found. The range is that of the older type for the same service.
simulate "google_cloud_run_v2_service" {
  create  = { min = "10s", max = "49s" }
  assumed = ["create"]
}
