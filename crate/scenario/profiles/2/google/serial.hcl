# Locks in the provider. Each timeout starts after the lock has been taken. Most real locks also include the project,
# which matters only if parents in different projects have the same name. GKE node pools have no lock here. They share
# their cluster's lock, so they wait only for the cluster itself, which Terraform's order has them do anyway.

# The provider also locks the peer network, which is not simulated.
simulate "google_compute_network_peering" {
  locks_on           = "network"
  timeout_after_lock = true
  source             = "services/compute/resource_compute_network_peering.go"
}

simulate "provider.google" {
  types              = ["google_compute_route", "google_compute_network_peering_routes_config"]
  locks_on           = "network"
  timeout_after_lock = true
  source             = "services/compute/resource_compute_route.go"
}

simulate "google_compute_router" {
  group              = "Cloud Router"
  locks_on           = ["name", "region"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_router.go"
}

simulate "provider.google" {
  types = [
    "google_compute_router_nat", "google_compute_router_interface", "google_compute_router_nat_address",
    "google_compute_router_peer",
  ]
  group              = "Cloud Router"
  locks_on           = ["router", "region"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_router_nat.go"
}

simulate "provider.google" {
  types              = ["google_sql_database", "google_sql_ssl_cert", "google_sql_user"]
  group              = "Cloud SQL instance"
  locks_on           = "instance"
  timeout_after_lock = true
  source             = "services/sql/resource_sql_database.go"
}

# A replica locks its primary.
simulate "google_sql_database_instance" {
  group              = "Cloud SQL instance"
  locks_on           = "master_instance_name"
  timeout_after_lock = true
  when               = try(self.master_instance_name, null) != null
  source             = "services/sql/resource_sql_database_instance.go"
}

simulate "provider.google" {
  types              = ["google_compute_network_endpoint", "google_compute_network_endpoints"]
  locks_on           = ["network_endpoint_group", "zone"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_network_endpoint.go"
}

simulate "google_compute_region_network_endpoint" {
  locks_on           = ["region_network_endpoint_group", "region"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_region_network_endpoint.go"
}

simulate "google_compute_global_network_endpoint" {
  locks_on           = "global_network_endpoint_group"
  timeout_after_lock = true
  source             = "services/compute/resource_compute_global_network_endpoint.go"
}

simulate "google_compute_instance_group_membership" {
  locks_on           = ["instance_group", "zone"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_instance_group_membership.go"
}

simulate "google_compute_instance_group_named_port" {
  locks_on           = ["group", "zone"]
  timeout_after_lock = true
  source             = "services/compute/resource_compute_instance_group_named_port.go"
}

simulate "google_compute_project_metadata_item" {
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/compute/resource_compute_project_metadata_item.go"
}

simulate "google_monitoring_alert_policy" {
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/monitoring/resource_monitoring_alert_policy.go"
}

simulate "google_monitoring_notification_channel" {
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/monitoring/resource_monitoring_notification_channel.go"
}

simulate "provider.google" {
  types              = ["google_monitoring_uptime_check_config", "google_monitoring_group"]
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/monitoring/resource_monitoring_uptime_check_config.go"
}

simulate "google_monitoring_slo" {
  locks_on           = "service"
  timeout_after_lock = true
  source             = "services/monitoring/resource_monitoring_slo.go"
}

simulate "google_logging_metric" {
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/logging/resource_logging_metric.go"
}

simulate "google_alloydb_cluster" {
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/alloydb/resource_alloydb_cluster.go"
}

simulate "provider.google" {
  types              = ["google_filestore_backup", "google_filestore_snapshot"]
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/filestore/resource_filestore_backup.go"
}

simulate "provider.google" {
  types = [
    "google_app_engine_firewall_rule", "google_app_engine_application_url_dispatch_rules",
    "google_app_engine_domain_mapping", "google_app_engine_service_network_settings",
    "google_app_engine_service_split_traffic",
  ]
  locks_on           = "project"
  timeout_after_lock = true
  source             = "services/appengine/resource_app_engine_firewall_rule.go"
}

simulate "google_bigquery_dataset_access" {
  locks_on           = "dataset_id"
  timeout_after_lock = true
  source             = "services/bigquery/resource_bigquery_dataset_access.go"
}

simulate "provider.google" {
  types = [
    "google_storage_bucket_access_control", "google_storage_bucket_acl", "google_storage_default_object_access_control",
    "google_storage_default_object_acl",
  ]
  locks_on           = "bucket"
  timeout_after_lock = true
  source             = "services/storage/resource_storage_bucket_access_control.go"
}

simulate "google_gke_hub_feature_membership" {
  locks_on           = ["feature", "location"]
  timeout_after_lock = true
  source             = "services/gkehub/resource_gke_hub_feature_membership.go"
}

simulate "google_tags_tag_key" {
  locks_on           = "parent"
  timeout_after_lock = true
  source             = "services/tags/resource_tags_tag_key.go"
}

simulate "google_tags_tag_value" {
  locks_on           = "parent"
  timeout_after_lock = true
  source             = "services/tags/resource_tags_tag_value.go"
}

simulate "provider.google" {
  types              = ["google_tags_tag_binding", "google_tags_location_tag_binding"]
  locks_on           = "parent"
  timeout_after_lock = true
  source             = "services/tags/resource_tags_tag_binding.go"
}

simulate "provider.google" {
  types = [
    "google_access_context_manager_access_level", "google_access_context_manager_service_perimeter",
  ]
  locks_on           = "parent"
  timeout_after_lock = true
  source             = "services/accesscontextmanager/resource_access_context_manager_access_level.go"
}

simulate "google_apigee_instance" {
  locks_on           = "org_id"
  timeout_after_lock = true
  source             = "services/apigee/resource_apigee_instance.go"
}

# The provider locks an IAM policy while it reads or changes it. The members and bindings of a project, and the members
# of a folder, are left out, because their changes are collected for 3s and then sent together.

simulate "provider.google" {
  types              = ["google_folder_iam_binding", "google_folder_iam_policy"]
  locks_on           = "folder"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_organization_iam_binding", "google_organization_iam_member", "google_organization_iam_policy",
  ]
  locks_on           = "org_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_billing_account_iam_binding", "google_billing_account_iam_member", "google_billing_account_iam_policy",
  ]
  locks_on           = "billing_account_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_service_account_iam_binding", "google_service_account_iam_member", "google_service_account_iam_policy",
  ]
  locks_on           = "service_account_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_storage_bucket_iam_binding", "google_storage_bucket_iam_member", "google_storage_bucket_iam_policy",
  ]
  locks_on           = "bucket"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_pubsub_topic_iam_binding", "google_pubsub_topic_iam_member", "google_pubsub_topic_iam_policy",
  ]
  locks_on           = "topic"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_pubsub_subscription_iam_binding", "google_pubsub_subscription_iam_member",
    "google_pubsub_subscription_iam_policy",
  ]
  locks_on           = "subscription"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_secret_manager_secret_iam_binding", "google_secret_manager_secret_iam_member",
    "google_secret_manager_secret_iam_policy",
  ]
  locks_on           = "secret_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_kms_key_ring_iam_binding", "google_kms_key_ring_iam_member", "google_kms_key_ring_iam_policy",
  ]
  locks_on           = "key_ring_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_kms_crypto_key_iam_binding", "google_kms_crypto_key_iam_member", "google_kms_crypto_key_iam_policy",
  ]
  locks_on           = "crypto_key_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_cloud_run_service_iam_binding", "google_cloud_run_service_iam_member",
    "google_cloud_run_service_iam_policy",
  ]
  locks_on           = ["service", "location"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_cloud_run_v2_service_iam_binding", "google_cloud_run_v2_service_iam_member",
    "google_cloud_run_v2_service_iam_policy",
  ]
  locks_on           = ["name", "location"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_cloud_run_v2_job_iam_binding", "google_cloud_run_v2_job_iam_member", "google_cloud_run_v2_job_iam_policy",
  ]
  locks_on           = ["name", "location"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_cloudfunctions_function_iam_binding", "google_cloudfunctions_function_iam_member",
    "google_cloudfunctions_function_iam_policy",
  ]
  locks_on           = "cloud_function"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_cloudfunctions2_function_iam_binding", "google_cloudfunctions2_function_iam_member",
    "google_cloudfunctions2_function_iam_policy",
  ]
  locks_on           = "cloud_function"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_artifact_registry_repository_iam_binding", "google_artifact_registry_repository_iam_member",
    "google_artifact_registry_repository_iam_policy",
  ]
  locks_on           = "repository"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_bigquery_dataset_iam_binding", "google_bigquery_dataset_iam_member", "google_bigquery_dataset_iam_policy",
  ]
  locks_on           = "dataset_id"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_bigquery_table_iam_binding", "google_bigquery_table_iam_member", "google_bigquery_table_iam_policy",
  ]
  locks_on           = ["table_id", "dataset_id"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_compute_subnetwork_iam_binding", "google_compute_subnetwork_iam_member",
    "google_compute_subnetwork_iam_policy",
  ]
  locks_on           = ["subnetwork", "region"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_compute_instance_iam_binding", "google_compute_instance_iam_member", "google_compute_instance_iam_policy",
  ]
  locks_on           = "instance_name"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_privateca_ca_pool_iam_binding", "google_privateca_ca_pool_iam_member",
    "google_privateca_ca_pool_iam_policy",
  ]
  locks_on           = "ca_pool"
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}

simulate "provider.google" {
  types = [
    "google_spanner_database_iam_binding", "google_spanner_database_iam_member", "google_spanner_database_iam_policy",
  ]
  locks_on           = ["database", "instance"]
  timeout_after_lock = true
  lock_actions       = ["create", "update", "destroy", "read"]
  source             = "tpgiamresource/iam.go"
}
