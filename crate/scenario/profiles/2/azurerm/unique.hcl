# Unique names. Before it creates an object, the provider looks for one with the same id, and fails if it finds one.
# The write itself would overwrite that object, so creates that start together all succeed
# (hashicorp/terraform-provider-azurerm#15633, #24378). The blocks without `unique_unless_within` are those of types that
# take a lock before they look, or whose API rejects a duplicate.

simulate "azurerm_resource_group" {
  unique               = "name"
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/resource/resource_group_resource.go"
  assumed              = ["unique_unless_within"]
}

# The name is unique across all of Azure, so the API rejects it in another resource group too.
simulate "azurerm_storage_account" {
  unique       = "name"
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "internal/services/storage/storage_account_resource.go"
}

# These types all make the same kind of object, as do the types in each of the next three blocks.
simulate "provider.azurerm" {
  types        = ["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_virtual_machine"]
  unique       = ["name", "resource_group_name"]
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "The import check in each type's create function, under internal/services"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set",
    "azurerm_orchestrated_virtual_machine_scale_set", "azurerm_virtual_machine_scale_set",
  ]
  unique               = ["name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_service_plan", "azurerm_app_service_plan"]
  unique               = ["name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_linux_web_app", "azurerm_windows_web_app", "azurerm_linux_function_app", "azurerm_windows_function_app",
    "azurerm_app_service", "azurerm_function_app", "azurerm_function_app_flex_consumption",
  ]
  unique               = ["name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_api_management", "azurerm_app_configuration", "azurerm_application_gateway",
    "azurerm_application_insights", "azurerm_application_security_group", "azurerm_automation_account",
    "azurerm_availability_set", "azurerm_bastion_host", "azurerm_batch_account",
    "azurerm_cdn_frontdoor_firewall_policy", "azurerm_cdn_frontdoor_profile", "azurerm_cognitive_account",
    "azurerm_container_app", "azurerm_container_app_environment", "azurerm_container_group",
    "azurerm_container_registry", "azurerm_cosmosdb_account", "azurerm_data_factory", "azurerm_databricks_workspace",
    "azurerm_disk_encryption_set", "azurerm_dns_zone", "azurerm_eventgrid_topic", "azurerm_firewall",
    "azurerm_firewall_policy", "azurerm_image", "azurerm_iothub_dps", "azurerm_ip_group", "azurerm_kubernetes_cluster",
    "azurerm_lb", "azurerm_local_network_gateway", "azurerm_log_analytics_workspace", "azurerm_logic_app_workflow",
    "azurerm_machine_learning_workspace", "azurerm_managed_disk", "azurerm_monitor_action_group",
    "azurerm_monitor_autoscale_setting", "azurerm_monitor_data_collection_rule", "azurerm_monitor_metric_alert",
    "azurerm_mssql_managed_instance", "azurerm_mssql_server", "azurerm_mysql_flexible_server",
    "azurerm_network_interface", "azurerm_network_manager", "azurerm_network_security_group", "azurerm_network_watcher",
    "azurerm_notification_hub_namespace", "azurerm_postgresql_flexible_server", "azurerm_private_dns_resolver",
    "azurerm_private_dns_zone", "azurerm_private_endpoint", "azurerm_private_link_service",
    "azurerm_proximity_placement_group", "azurerm_public_ip", "azurerm_public_ip_prefix",
    "azurerm_recovery_services_vault", "azurerm_redis_cache", "azurerm_route_table", "azurerm_search_service",
    "azurerm_servicebus_namespace", "azurerm_shared_image_gallery", "azurerm_signalr_service", "azurerm_snapshot",
    "azurerm_ssh_public_key", "azurerm_static_web_app", "azurerm_synapse_private_link_hub", "azurerm_synapse_workspace",
    "azurerm_traffic_manager_profile", "azurerm_user_assigned_identity", "azurerm_virtual_desktop_host_pool",
    "azurerm_virtual_desktop_workspace", "azurerm_virtual_network", "azurerm_virtual_network_gateway",
    "azurerm_virtual_network_gateway_connection", "azurerm_virtual_wan", "azurerm_vpn_gateway",
    "azurerm_web_application_firewall_policy",
  ]
  unique               = ["name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_eventhub_namespace", "azurerm_express_route_circuit", "azurerm_iothub", "azurerm_key_vault",
    "azurerm_nat_gateway", "azurerm_netapp_account", "azurerm_network_ddos_protection_plan",
    "azurerm_stream_analytics_job", "azurerm_virtual_desktop_application_group", "azurerm_virtual_hub",
  ]
  unique          = ["name", "resource_group_name"]
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "provider.azurerm" {
  types                = ["azurerm_subnet", "azurerm_virtual_network_peering"]
  unique               = ["name", "virtual_network_name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_route" {
  unique               = ["name", "route_table_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/network/route_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_network_security_rule" {
  unique               = ["name", "network_security_group_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/network/network_security_rule_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_private_dns_zone_virtual_network_link" {
  unique               = ["name", "private_dns_zone_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/privatedns/private_dns_zone_virtual_network_link_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_dns_a_record", "azurerm_dns_aaaa_record", "azurerm_dns_caa_record", "azurerm_dns_cname_record",
    "azurerm_dns_mx_record", "azurerm_dns_ns_record", "azurerm_dns_ptr_record", "azurerm_dns_srv_record",
    "azurerm_dns_txt_record", "azurerm_private_dns_a_record", "azurerm_private_dns_aaaa_record",
    "azurerm_private_dns_cname_record", "azurerm_private_dns_mx_record", "azurerm_private_dns_ptr_record",
    "azurerm_private_dns_srv_record", "azurerm_private_dns_txt_record",
  ]
  unique               = ["name", "zone_name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_firewall_application_rule_collection", "azurerm_firewall_nat_rule_collection",
    "azurerm_firewall_network_rule_collection",
  ]
  unique          = ["name", "azure_firewall_name", "resource_group_name"]
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "azurerm_network_watcher_flow_log" {
  unique               = ["name", "network_watcher_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/network/network_watcher_flow_log_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_batch_pool", "azurerm_cosmosdb_sql_database", "azurerm_netapp_pool"]
  unique               = ["name", "account_name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_cosmosdb_sql_container" {
  unique               = ["name", "database_name", "account_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/cosmos/cosmosdb_sql_container_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_netapp_volume" {
  unique               = ["name", "pool_name", "account_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/netapp/netapp_volume_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_shared_image" {
  unique               = ["name", "gallery_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/compute/shared_image_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_iothub_shared_access_policy" {
  unique       = ["name", "iothub_name", "resource_group_name"]
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "internal/services/iothub/iothub_shared_access_policy_resource.go"
}

simulate "azurerm_automation_schedule" {
  unique               = ["name", "automation_account_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/automation/automation_schedule_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_notification_hub" {
  unique               = ["name", "namespace_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/notificationhub/notification_hub_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_eventhub_authorization_rule", "azurerm_eventhub_consumer_group"]
  unique               = ["name", "eventhub_name", "namespace_name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_eventhub" {
  unique               = ["name", "namespace_id", "namespace_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/eventhub/eventhub_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_mssql_elasticpool", "azurerm_mysql_flexible_database"]
  unique               = ["name", "server_name", "resource_group_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_backup_policy_vm" {
  unique               = ["name", "recovery_vault_name", "resource_group_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/recoveryservices/backup_policy_vm_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_lb_backend_address_pool" {
  unique               = ["name", "loadbalancer_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types           = ["azurerm_lb_nat_rule", "azurerm_lb_outbound_rule", "azurerm_lb_probe", "azurerm_lb_rule"]
  unique          = ["name", "loadbalancer_id"]
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "azurerm_firewall_policy_rule_collection_group" {
  unique               = ["name", "firewall_policy_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/firewall/firewall_policy_rule_collection_group_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_virtual_machine_extension" {
  unique               = ["name", "virtual_machine_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/compute/virtual_machine_extension_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_virtual_machine_scale_set_extension" {
  unique               = ["name", "virtual_machine_scale_set_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/compute/virtual_machine_scale_set_extension_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_kubernetes_cluster_node_pool" {
  unique               = ["name", "kubernetes_cluster_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/containers/kubernetes_cluster_node_pool_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_key_vault_certificate", "azurerm_key_vault_key", "azurerm_key_vault_secret"]
  unique               = ["name", "key_vault_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_mssql_database", "azurerm_mssql_firewall_rule"]
  unique               = ["name", "server_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_postgresql_flexible_server_database", "azurerm_postgresql_flexible_server_firewall_rule",
  ]
  unique          = ["name", "server_id"]
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "provider.azurerm" {
  types                = ["azurerm_storage_container", "azurerm_storage_queue", "azurerm_storage_share"]
  unique               = ["name", "storage_account_id", "storage_account_name"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_storage_table" {
  unique               = ["name", "storage_account_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/storage/storage_table_data_source.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_storage_data_lake_gen2_filesystem" {
  unique               = ["name", "storage_account_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/storage/storage_data_lake_gen2_filesystem_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_storage_blob" {
  unique               = ["name", "storage_container_name", "storage_account_name"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/storage/storage_blob_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types = [
    "azurerm_synapse_firewall_rule", "azurerm_synapse_spark_pool", "azurerm_synapse_sql_pool",
  ]
  unique               = ["name", "synapse_workspace_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types           = ["azurerm_virtual_hub_connection", "azurerm_virtual_hub_route_table"]
  unique          = ["name", "virtual_hub_id"]
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_network_manager_connectivity_configuration", "azurerm_network_manager_network_group",
  ]
  unique               = ["name", "network_manager_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_traffic_manager_external_endpoint" {
  unique               = ["name", "profile_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/trafficmanager/traffic_manager_external_endpoint_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_cdn_frontdoor_endpoint", "azurerm_cdn_frontdoor_origin_group"]
  unique               = ["name", "cdn_frontdoor_profile_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_cdn_frontdoor_origin" {
  unique               = ["name", "cdn_frontdoor_origin_group_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/cdn/cdn_frontdoor_origin_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_cdn_frontdoor_route" {
  unique               = ["name", "cdn_frontdoor_endpoint_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/cdn/cdn_frontdoor_route_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_servicebus_queue", "azurerm_servicebus_topic"]
  unique               = ["name", "namespace_id"]
  unique_per_type      = true
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_servicebus_subscription" {
  unique               = ["name", "topic_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/servicebus/servicebus_subscription_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_cognitive_deployment" {
  unique       = ["name", "cognitive_account_id"]
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "internal/services/cognitive/cognitive_deployment_resource.go"
}

simulate "azurerm_monitor_diagnostic_setting" {
  unique               = ["name", "target_resource_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/monitor/monitor_diagnostic_setting_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_management_lock" {
  unique               = ["name", "scope"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/resource/management_lock_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_policy_definition" {
  unique               = ["name", "management_group_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/policy/policy_definition_resource.go"
  assumed              = ["unique_unless_within"]
}

simulate "provider.azurerm" {
  types                = ["azurerm_machine_learning_compute_cluster", "azurerm_machine_learning_compute_instance"]
  unique               = ["name", "machine_learning_workspace_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "The import check in each type's create function, under internal/services"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_subscription_policy_assignment" {
  unique               = ["name", "subscription_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/policy/assignment_resource_base.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_resource_group_policy_assignment" {
  unique               = ["name", "resource_group_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/policy/assignment_resource_base.go"
  assumed              = ["unique_unless_within"]
}

simulate "azurerm_management_group_policy_assignment" {
  unique               = ["name", "management_group_id"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/policy/assignment_resource_base.go"
  assumed              = ["unique_unless_within"]
}

# A subnet has at most one association of each kind.
simulate "provider.azurerm" {
  types = [
    "azurerm_subnet_nat_gateway_association", "azurerm_subnet_network_security_group_association",
    "azurerm_subnet_route_table_association",
  ]
  unique          = "subnet_id"
  unique_per_type = true
  unique_error    = "The resource already exists, and Terraform can manage it only after an import"
  source          = "The import check in each type's create function, under internal/services"
}

simulate "azurerm_network_interface_security_group_association" {
  unique       = "network_interface_id"
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "internal/services/network/network_interface_security_group_association_resource.go"
}

simulate "azurerm_key_vault_access_policy" {
  unique       = ["object_id", "key_vault_id", "application_id"]
  unique_error = "The resource already exists, and Terraform can manage it only after an import"
  source       = "internal/services/keyvault/key_vault_access_policy_resource.go"
}

# Later versions of the provider can be told not to look.
simulate "provider.azurerm" {
  when   = provider.features[0].skip_import_check_on_create_and_allow_overwriting_existing_resources == true
  unique = false
  source = "hashicorp/terraform-provider-azurerm#32318"
}

# A principal can have a role only once in each scope, whatever the assignment is called.
simulate "azurerm_role_assignment" {
  when         = try(self.role_definition_name, null) != null
  unique       = ["role_definition_name", "principal_id", "scope"]
  unique_error = "409 RoleAssignmentExists"
  source       = "hashicorp/terraform-provider-azurerm#17421, #28694"
}

simulate "azurerm_role_assignment" {
  when         = try(self.role_definition_name, null) == null
  unique       = ["role_definition_id", "principal_id", "scope"]
  unique_error = "409 RoleAssignmentExists"
  source       = "hashicorp/terraform-provider-azurerm#17421, #28694"
}
