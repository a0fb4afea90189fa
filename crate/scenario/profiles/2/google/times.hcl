# A test writes this file from ../samples.tsv, which has the source of each time.

simulate "google_active_directory_domain" {
  create = ["35m", "40m"]
}

simulate "google_alloydb_cluster" {
  create = ["17s"]
}

simulate "google_alloydb_instance" {
  create = ["7m", "8m"]
}

simulate "google_artifact_registry_repository" {
  create = ["12s"]
}

simulate "google_bigquery_dataset" {
  create  = ["1s", "1s", "1s", "1s"]
  destroy = ["500ms"]
}

simulate "google_bigquery_table" {
  create = ["2s"]
}

simulate "google_bigtable_instance" {
  create = ["11s"]
}

simulate "google_bigtable_instance_iam_member" {
  create = ["12s"]
}

simulate "google_cloud_run_service" {
  create  = ["10s", "22s", "31s", "35s", "49s"]
  destroy = ["2s"]
  update  = ["17s"]
}

simulate "google_cloud_run_service_iam_member" {
  create = ["8s", "16s"]
}

simulate "google_cloud_run_service_iam_policy" {
  create = ["2s"]
}

simulate "google_cloud_run_v2_job" {
  create = ["11s"]
}

simulate "google_cloud_run_v2_service" {
  destroy = ["11s"]
}

simulate "google_cloud_scheduler_job" {
  create = ["5s"]
}

simulate "google_cloudbuild_trigger" {
  create = ["500ms"]
}

simulate "google_cloudbuildv2_connection" {
  create = ["10s"]
}

simulate "google_cloudfunctions_function" {
  create = ["1m14s", "2m20s"]
}

simulate "google_cloudfunctions_function_iam_member" {
  create = ["6s"]
}

simulate "google_composer_environment" {
  create = ["20m", "25m", "30m"]
  update = ["25m"]
}

simulate "google_compute_address" {
  create  = ["2s", "4s", "5s", "5s", "12s", "16s"]
  destroy = ["3s", "4s"]
}

simulate "google_compute_attached_disk" {
  create = ["9s"]
}

simulate "google_compute_autoscaler" {
  create = ["1s"]
}

simulate "google_compute_backend_service" {
  create  = ["12s", "42s", "43s"]
  destroy = ["12s", "42s"]
}

simulate "google_compute_disk" {
  create  = ["1s", "5s", "11s"]
  destroy = ["4s"]
}

simulate "google_compute_external_vpn_gateway" {
  create = ["13s"]
}

simulate "google_compute_firewall" {
  create  = ["11s", "11s", "12s", "12s", "12s", "13s"]
  destroy = ["11s", "11s", "12s"]
}

simulate "google_compute_forwarding_rule" {
  create = ["12s", "13s"]
}

simulate "google_compute_global_address" {
  create  = ["12s", "14s", "17s"]
  destroy = ["11s", "11s"]
}

simulate "google_compute_global_forwarding_rule" {
  create  = ["11s", "13s", "22s", "23s"]
  destroy = ["17s", "21s"]
}

simulate "google_compute_ha_vpn_gateway" {
  create = ["12s"]
}

simulate "google_compute_health_check" {
  create  = ["11s", "17s"]
  destroy = ["11s", "11s", "16s"]
}

simulate "google_compute_instance" {
  create  = ["12s", "12s", "13s", "19s", "20s"]
  destroy = ["18s", "52s", "1m29s", "1m39s"]
  update  = ["13s", "13s", "17s"]
}

simulate "google_compute_instance" {
  when   = contains(changes, "network_interface")
  update = ["34s"]
}

simulate "google_compute_instance_group_manager" {
  create = ["23s"]
}

simulate "google_compute_instance_template" {
  create  = ["2s", "3s", "12s"]
  destroy = ["10s", "11s"]
}

simulate "google_compute_interconnect_attachment" {
  create = ["12s"]
}

simulate "google_compute_network" {
  create  = ["12s", "14s", "17s", "22s", "24s", "25s", "48s", "57s"]
  destroy = ["26s", "37s", "37s", "1m8s"]
}

simulate "google_compute_region_autoscaler" {
  create  = ["11s"]
  destroy = ["11s"]
}

simulate "google_compute_region_instance_group_manager" {
  create  = ["22s", "44s"]
  destroy = ["1m21s", "2m6s"]
  update  = ["17s"]
}

simulate "google_compute_resource_policy" {
  create = ["13s"]
}

simulate "google_compute_router" {
  create  = ["12s", "13s", "21s"]
  destroy = ["10s", "11s"]
}

simulate "google_compute_router_interface" {
  create = ["13s", "25s"]
}

simulate "google_compute_router_nat" {
  create  = ["14s", "22s", "23s"]
  destroy = ["11s", "17s"]
}

simulate "google_compute_router_peer" {
  create = ["26s", "38s"]
}

simulate "google_compute_ssl_certificate" {
  create  = ["14s"]
  destroy = ["12s"]
}

simulate "google_compute_ssl_policy" {
  create  = ["17s"]
  destroy = ["12s"]
}

simulate "google_compute_subnetwork" {
  create  = ["22s", "23s", "23s", "24s"]
  destroy = ["16s", "17s", "25s", "33s"]
}

simulate "google_compute_target_http_proxy" {
  create  = ["11s"]
  destroy = ["11s"]
}

simulate "google_compute_target_https_proxy" {
  create  = ["12s"]
  destroy = ["11s"]
}

simulate "google_compute_url_map" {
  create  = ["11s", "12s", "12s"]
  destroy = ["11s", "12s"]
}

simulate "google_compute_vpn_tunnel" {
  create = ["15s", "15s"]
}

simulate "google_container_cluster" {
  create  = ["2m53s", "3m34s", "8m4s"]
  destroy = ["2m44s", "3m40s", "3m42s"]
  update  = ["17s"]
}

simulate "google_container_cluster" {
  when   = contains(changes, "cluster_autoscaling")
  update = ["25m14s"]
}

simulate "google_container_cluster" {
  when   = contains(changes, "min_master_version")
  update = ["5m", "25m"]
}

simulate "google_container_node_pool" {
  create  = ["49s", "1m5s", "1m7s", "1m44s", "1m46s", "7m32s", "10m55s"]
  destroy = ["4m17s", "6m47s"]
}

simulate "google_container_node_pool" {
  when   = contains(changes, "node_count")
  update = ["4m6s"]
}

simulate "google_container_node_pool" {
  when   = contains(changes, "version")
  update = ["12m14s", "18m12s"]
}

simulate "google_dataflow_job" {
  create = ["4s"]
}

simulate "google_dataproc_cluster" {
  create = ["2m53s", "3m17s"]
}

simulate "google_dns_managed_zone" {
  create = ["2s", "3s"]
}

simulate "google_dns_policy" {
  create = ["2s"]
}

simulate "google_dns_record_set" {
  create = ["2s"]
}

simulate "google_filestore_instance" {
  create  = ["2m"]
  destroy = ["2m"]
}

simulate "google_folder" {
  create  = ["13s", "14s"]
  destroy = ["1s"]
  update  = ["2s"]
}

simulate "google_folder_iam_member" {
  create  = ["24s"]
  destroy = ["8s", "15s"]
}

simulate "google_kms_crypto_key" {
  create = ["2s"]
}

simulate "google_kms_key_ring" {
  create = ["3s", "4s"]
}

simulate "google_kms_key_ring_iam_policy" {
  create = ["4s"]
}

simulate "google_logging_project_sink" {
  create = ["8s"]
}

simulate "google_managed_kafka_cluster" {
  create = ["10m", "40m"]
}

simulate "google_managed_kafka_connect_cluster" {
  create = ["10m", "40m"]
}

simulate "google_memorystore_instance" {
  create = ["5m25s", "5m45s"]
}

simulate "google_monitoring_alert_policy" {
  update = ["6s"]
}

simulate "google_project" {
  create  = ["29s", "30s", "3m12s"]
  destroy = ["2s", "3s"]
  update  = ["1s"]
}

simulate "google_project_iam_binding" {
  create = ["8s", "8s"]
}

simulate "google_project_iam_custom_role" {
  create = ["5s"]
}

simulate "google_project_iam_member" {
  create  = ["8s", "9s", "10s", "11s"]
  destroy = ["8s", "9s"]
}

simulate "google_project_organization_policy" {
  create = ["3s"]
}

simulate "google_project_service" {
  create  = ["3s", "22s", "24s"]
  destroy = ["11s"]
}

simulate "google_pubsub_subscription" {
  create = ["4s", "18s"]
}

simulate "google_pubsub_subscription_iam_member" {
  create = ["20s"]
}

simulate "google_pubsub_topic" {
  create = ["4s", "9s", "13s"]
}

simulate "google_pubsub_topic_iam_member" {
  create = ["11s"]
}

simulate "google_redis_instance" {
  create  = ["4m23s", "4m53s", "6m2s"]
  destroy = ["1m47s"]
}

simulate "google_secret_manager_secret" {
  create = ["1s", "1s"]
}

simulate "google_secret_manager_secret_iam_member" {
  create = ["6s"]
}

simulate "google_secret_manager_secret_iam_policy" {
  create = ["1s"]
}

simulate "google_secret_manager_secret_version" {
  create = ["1s", "1s", "2s", "2s", "3s"]
}

simulate "google_service_account" {
  create  = ["3s", "7s", "14s", "16s"]
  destroy = ["500ms", "1s"]
}

simulate "google_service_account_iam_binding" {
  create = ["5s"]
}

simulate "google_service_account_iam_member" {
  create = ["4s", "8s"]
}

simulate "google_service_account_key" {
  create  = ["2s", "2s"]
  destroy = ["1s"]
}

simulate "google_service_networking_connection" {
  create  = ["32s", "52s", "57s", "1m12s"]
  destroy = ["23s", "42s"]
}

simulate "google_sql_database" {
  create  = ["3s", "4s", "6s", "7s", "24s"]
  destroy = ["500ms", "1s", "2s"]
}

simulate "google_sql_database_instance" {
  create  = ["2m55s", "9m22s", "9m28s", "11m11s", "11m38s", "14m52s"]
  destroy = ["2m18s", "2m22s"]
}

simulate "google_sql_user" {
  create  = ["1s", "4s", "8s", "9s", "11s", "28s"]
  destroy = ["500ms", "1s", "4s"]
}

simulate "google_storage_bucket" {
  create  = ["500ms", "1s", "2s", "2s"]
  destroy = ["1s", "1s", "1s"]
}

simulate "google_storage_bucket_iam_binding" {
  create = ["5s"]
}

simulate "google_storage_bucket_iam_member" {
  create  = ["6s", "9s"]
  destroy = ["9s", "10s"]
}

simulate "google_storage_bucket_object" {
  create  = ["500ms", "500ms", "1s", "3s"]
  destroy = ["500ms", "500ms"]
}

simulate "google_vertex_ai_index_endpoint_deployed_index" {
  create = ["30m"]
}
