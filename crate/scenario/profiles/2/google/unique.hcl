# Unique names. DNS record sets, bucket objects, project services, fleet features and Cloud SQL users and databases are
# left out, because creating one of those again may succeed.

simulate "provider.google" {
  types        = ["google_compute_instance", "google_compute_instance_from_template"]
  unique       = ["name", "zone", "project"]
  unique_error = "409 alreadyExists"
  source       = "hashicorp/terraform-provider-google#139; terraform-google-modules/terraform-google-vpn#38; each type's id format"
}

simulate "provider.google" {
  types        = ["google_compute_ssl_certificate", "google_compute_managed_ssl_certificate"]
  unique       = ["name", "project"]
  unique_error = "409 alreadyExists"
  source       = "hashicorp/terraform-provider-google#139; terraform-google-modules/terraform-google-vpn#38; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_compute_address", "google_compute_forwarding_rule", "google_compute_ha_vpn_gateway",
    "google_compute_interconnect_attachment", "google_compute_region_autoscaler",
    "google_compute_region_backend_service", "google_compute_region_disk", "google_compute_region_health_check",
    "google_compute_region_instance_group_manager", "google_compute_region_instance_template",
    "google_compute_region_network_endpoint_group", "google_compute_region_security_policy",
    "google_compute_region_ssl_certificate", "google_compute_region_target_http_proxy",
    "google_compute_region_target_https_proxy", "google_compute_region_url_map", "google_compute_resource_policy",
    "google_compute_router", "google_compute_service_attachment", "google_compute_subnetwork",
    "google_compute_target_pool", "google_compute_vpn_gateway", "google_compute_vpn_tunnel",
  ]
  unique          = ["name", "region", "project"]
  unique_per_type = true
  unique_error    = "409 alreadyExists"
  source          = "hashicorp/terraform-provider-google#139; terraform-google-modules/terraform-google-vpn#38; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_compute_backend_bucket", "google_compute_backend_service", "google_compute_external_vpn_gateway",
    "google_compute_firewall", "google_compute_global_address", "google_compute_global_forwarding_rule",
    "google_compute_global_network_endpoint_group", "google_compute_health_check", "google_compute_http_health_check",
    "google_compute_https_health_check", "google_compute_image", "google_compute_instance_template",
    "google_compute_network", "google_compute_network_firewall_policy", "google_compute_route",
    "google_compute_security_policy", "google_compute_snapshot", "google_compute_ssl_policy",
    "google_compute_target_http_proxy", "google_compute_target_https_proxy", "google_compute_target_ssl_proxy",
    "google_compute_target_tcp_proxy", "google_compute_url_map",
  ]
  unique          = ["name", "project"]
  unique_per_type = true
  unique_error    = "409 alreadyExists"
  source          = "hashicorp/terraform-provider-google#139; terraform-google-modules/terraform-google-vpn#38; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_compute_autoscaler", "google_compute_disk", "google_compute_instance_group",
    "google_compute_instance_group_manager", "google_compute_network_endpoint_group", "google_compute_reservation",
  ]
  unique          = ["name", "zone", "project"]
  unique_per_type = true
  unique_error    = "409 alreadyExists"
  source          = "hashicorp/terraform-provider-google#139; terraform-google-modules/terraform-google-vpn#38; each type's id format"
}

simulate "provider.google" {
  types           = ["google_compute_router_nat", "google_compute_router_peer"]
  unique          = ["name", "router", "region", "project"]
  unique_per_type = true
  unique_error    = "The router already has an entry with this name"
  source          = "services/compute/resource_compute_router_nat.go and resource_compute_router_peer.go"
}

simulate "google_container_node_pool" {
  unique       = ["name", "cluster", "location", "project"]
  unique_error = "The node pool already exists"
  source       = "services/container/resource_container_node_pool.go"
}

simulate "google_sql_database_instance" {
  unique       = ["name", "project"]
  unique_error = "409 instanceAlreadyExists"
  source       = "transport/error_retry_predicates.go"
}

simulate "google_service_account" {
  when         = try(self.create_ignore_already_exists, false) != true
  unique       = ["account_id", "project"]
  unique_error = "409 alreadyExists"
  source       = "services/resourcemanager/resource_google_service_account.go"
}

simulate "google_project_iam_custom_role" {
  unique       = ["role_id", "project"]
  unique_error = "The role already exists, and Terraform can manage it only after an import"
  source       = "services/resourcemanager/resource_google_project_iam_custom_role.go"
}

# Google's rules for its APIs require this error when a create repeats an id that the caller chose.

simulate "google_storage_bucket" {
  unique       = "name"
  unique_error = "409 conflict"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_project" {
  unique       = "project_id"
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

# Keys and key rings are never really deleted.
simulate "google_kms_crypto_key" {
  unique               = ["name", "key_ring"]
  unique_after_destroy = true
  unique_error         = "409 ALREADY_EXISTS"
  source               = "https://google.aip.dev/133; each type's id format; the type's documentation"
}

simulate "google_kms_key_ring" {
  unique               = ["name", "location", "project"]
  unique_after_destroy = true
  unique_error         = "409 ALREADY_EXISTS"
  source               = "https://google.aip.dev/133; each type's id format; the type's documentation"
}

simulate "provider.google" {
  types           = ["google_cloudfunctions_function", "google_dataproc_cluster", "google_workflows_workflow"]
  unique          = ["name", "region", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "provider.google" {
  types           = ["google_logging_metric", "google_logging_project_sink"]
  unique          = ["name", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_certificate_manager_certificate", "google_certificate_manager_dns_authorization", "google_cloud_run_v2_job",
    "google_cloud_run_v2_service", "google_cloud_tasks_queue", "google_cloudfunctions2_function",
    "google_container_cluster", "google_eventarc_trigger", "google_filestore_instance", "google_privateca_ca_pool",
    "google_workbench_instance",
  ]
  unique          = ["name", "location", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_bigtable_instance", "google_certificate_manager_certificate_map", "google_dns_managed_zone",
    "google_dns_policy", "google_firestore_database", "google_network_services_edge_cache_origin",
    "google_network_services_edge_cache_service", "google_pubsub_schema", "google_pubsub_subscription",
    "google_pubsub_topic", "google_spanner_instance",
  ]
  unique          = ["name", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "provider.google" {
  types = [
    "google_cloud_scheduler_job", "google_composer_environment", "google_looker_instance", "google_redis_instance",
    "google_vpc_access_connector",
  ]
  unique          = ["name", "region", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "provider.google" {
  types           = ["google_alloydb_cluster", "google_managed_kafka_cluster"]
  unique          = ["cluster_id", "location", "project"]
  unique_per_type = true
  unique_error    = "409 ALREADY_EXISTS"
  source          = "https://google.aip.dev/133; each type's id format"
}

simulate "google_alloydb_instance" {
  unique       = ["instance_id", "cluster"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_artifact_registry_repository" {
  unique       = ["repository_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_backup_dr_backup_plan" {
  unique       = ["backup_plan_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_backup_dr_backup_vault" {
  unique       = ["backup_vault_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_bigquery_connection" {
  unique       = ["connection_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_bigquery_dataset" {
  unique       = ["dataset_id", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_bigquery_routine" {
  unique       = ["routine_id", "dataset_id", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_bigquery_table" {
  unique       = ["table_id", "dataset_id", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_certificate_manager_certificate_map_entry" {
  unique       = ["name", "map", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_dns_response_policy" {
  unique       = ["response_policy_name", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_eventarc_message_bus" {
  unique       = ["message_bus_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_eventarc_pipeline" {
  unique       = ["pipeline_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_gke_hub_membership" {
  unique       = ["membership_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_iam_workload_identity_pool" {
  unique               = ["workload_identity_pool_id", "project"]
  unique_after_destroy = true
  unique_error         = "409 ALREADY_EXISTS"
  source               = "https://google.aip.dev/133; each type's id format; the type's documentation"
}

simulate "google_iam_workload_identity_pool_provider" {
  unique               = ["workload_identity_pool_provider_id", "workload_identity_pool_id", "project"]
  unique_after_destroy = true
  unique_error         = "409 ALREADY_EXISTS"
  source               = "https://google.aip.dev/133; each type's id format; the type's documentation"
}

simulate "google_managed_kafka_connect_cluster" {
  unique       = ["connect_cluster_id", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_privateca_certificate" {
  unique       = ["name", "pool", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_privateca_certificate_authority" {
  unique       = ["certificate_authority_id", "pool", "location", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_secret_manager_secret" {
  unique       = ["secret_id", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}

simulate "google_spanner_database" {
  unique       = ["name", "instance", "project"]
  unique_error = "409 ALREADY_EXISTS"
  source       = "https://google.aip.dev/133; each type's id format"
}
