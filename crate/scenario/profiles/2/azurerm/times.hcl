# A test writes this file from ../samples.tsv, which has the source of each time.

simulate "azurerm_active_directory_domain_service" {
  create  = ["1h"]
  destroy = ["45m"]
}

simulate "azurerm_api_management" {
  create = ["30m", "40m", "45m", "1h15m"]
}

simulate "azurerm_api_management" {
  when   = strcontains(self.sku_name, "V2")
  create = ["2m25s", "5m57s"]
}

simulate "azurerm_api_management_logger" {
  create = ["5s"]
}

simulate "azurerm_app_service" {
  create = ["34s", "40s"]
}

simulate "azurerm_app_service_plan" {
  create = ["12s"]
}

simulate "azurerm_application_gateway" {
  create  = ["5m36s", "7m39s"]
  destroy = ["3m41s"]
}

simulate "azurerm_application_insights" {
  create = ["25s", "29s", "43s", "43s"]
}

simulate "azurerm_automation_account" {
  create = ["4s", "9s"]
}

simulate "azurerm_availability_set" {
  create  = ["2s", "2s", "2s"]
  destroy = ["3s"]
}

simulate "azurerm_backup_policy_vm" {
  create = ["14s"]
}

simulate "azurerm_bastion_host" {
  create = ["9m32s", "9m48s", "11m10s", "11m35s"]
}

simulate "azurerm_cdn_profile" {
  create = ["42s"]
}

simulate "azurerm_container_app" {
  create = ["1m21s"]
}

simulate "azurerm_container_app_environment" {
  create  = ["3m29s"]
  destroy = ["5m", "10m", "13m"]
}

simulate "azurerm_container_group" {
  create = ["1m4s", "1m16s"]
}

simulate "azurerm_container_registry" {
  create  = ["8s", "13s", "23s", "23s", "26s"]
  destroy = ["11s"]
}

simulate "azurerm_cosmosdb_account" {
  create  = ["10m", "15m"]
  destroy = ["9m20s"]
}

simulate "azurerm_data_factory" {
  create = ["7s", "15s", "22s"]
}

simulate "azurerm_data_factory_pipeline" {
  create = ["4s"]
}

simulate "azurerm_databricks_workspace" {
  create = ["2m2s", "2m36s", "2m52s"]
}

simulate "azurerm_eventhub" {
  create = ["3s"]
}

simulate "azurerm_eventhub_consumer_group" {
  create = ["3s"]
}

simulate "azurerm_eventhub_namespace" {
  create = ["36s", "1m17s"]
}

simulate "azurerm_express_route_gateway" {
  create = ["30m"]
}

simulate "azurerm_express_route_gateway" {
  when   = contains(changes, "scale_units")
  update = ["30m"]
}

simulate "azurerm_federated_identity_credential" {
  create = ["28s"]
}

simulate "azurerm_firewall" {
  create = ["5m"]
}

simulate "azurerm_firewall_policy" {
  create = ["3s"]
}

simulate "azurerm_firewall_policy_rule_collection_group" {
  create = ["14s"]
}

simulate "azurerm_frontdoor" {
  create = ["3m", "5m"]
  update = ["3m", "5m"]
}

simulate "azurerm_function_app" {
  create = ["1m2s"]
}

simulate "azurerm_function_app_flex_consumption" {
  update = ["46s"]
}

simulate "azurerm_function_app_flex_consumption" {
  when   = contains(changes, "public_network_access_enabled")
  update = ["48s"]
}

simulate "azurerm_hdinsight_hadoop_cluster" {
  create = ["20m"]
}

simulate "azurerm_key_vault" {
  create  = ["2m6s", "2m40s", "3m3s"]
  destroy = ["9s", "10m"]
  update  = ["2s"]
}

simulate "azurerm_key_vault_access_policy" {
  create = ["5s", "6s", "7s"]
}

simulate "azurerm_key_vault_secret" {
  create  = ["500ms", "7s", "11s"]
  destroy = ["25s"]
  update  = ["500ms", "5s"]
}

simulate "azurerm_kubernetes_cluster" {
  create  = ["3m51s", "4m", "4m13s", "4m15s", "4m29s", "6m35s", "9m2s"]
  destroy = ["4m34s", "5m24s", "6m3s", "10m36s"]
  update  = ["1m8s"]
}

simulate "azurerm_kubernetes_cluster" {
  when   = contains(changes, "kubernetes_version")
  update = ["9m23s"]
}

simulate "azurerm_kubernetes_cluster_node_pool" {
  create = ["2m36s", "5m37s"]
}

simulate "azurerm_kusto_cluster" {
  create = ["11m28s"]
}

simulate "azurerm_lb" {
  create  = ["1s", "2s", "11s", "12s", "15s"]
  destroy = ["12s"]
}

simulate "azurerm_lb_backend_address_pool" {
  create  = ["2s", "2s", "3s", "9s", "15s", "15s", "17s"]
  destroy = ["13s"]
}

simulate "azurerm_lb_probe" {
  create = ["12s"]
}

simulate "azurerm_lb_rule" {
  create = ["9s"]
}

simulate "azurerm_linux_function_app" {
  create = ["1m30s", "1m30s", "1m38s"]
}

simulate "azurerm_linux_virtual_machine" {
  create  = ["47s", "48s", "49s", "49s", "50s", "56s"]
  destroy = ["51s", "56s", "1m", "1m37s"]
}

simulate "azurerm_linux_virtual_machine_scale_set" {
  create = ["1m12s"]
}

simulate "azurerm_linux_web_app" {
  create = ["1m15s"]
  update = ["1m3s"]
}

simulate "azurerm_log_analytics_solution" {
  create  = ["4s"]
  destroy = ["7s"]
}

simulate "azurerm_log_analytics_workspace" {
  create  = ["47s", "47s", "50s", "1m6s"]
  destroy = ["4s"]
}

simulate "azurerm_machine_learning_workspace" {
  create = ["1m5s"]
}

simulate "azurerm_managed_disk" {
  create = ["3s", "4s", "4s", "5s"]
}

simulate "azurerm_managed_redis" {
  create  = ["7m30s", "7m32s"]
  destroy = ["1m56s"]
}

simulate "azurerm_managed_redis_access_policy_assignment" {
  create = ["12s"]
}

simulate "azurerm_monitor_autoscale_setting" {
  create = ["1s"]
}

simulate "azurerm_monitor_diagnostic_setting" {
  create = ["5s"]
}

simulate "azurerm_mssql_database" {
  create = ["2m", "3m"]
}

simulate "azurerm_mssql_managed_instance" {
  create  = ["30m"]
  destroy = ["1m", "1h30m"]
}

simulate "azurerm_mssql_managed_instance" {
  when   = contains(changes, "storage_size_in_gb")
  update = ["5m"]
}

simulate "azurerm_mssql_managed_instance" {
  when   = contains(changes, "vcores")
  update = ["1h"]
}

simulate "azurerm_mssql_server" {
  create = ["1m21s"]
}

simulate "azurerm_mysql_flexible_database" {
  create = ["1m5s"]
}

simulate "azurerm_mysql_flexible_server" {
  create = ["3m5s", "6m15s", "6m15s", "7m8s"]
}

simulate "azurerm_mysql_flexible_server_configuration" {
  create = ["1m23s", "1m40s"]
}

simulate "azurerm_mysql_flexible_server_firewall_rule" {
  create = ["1m2s", "2m4s"]
}

simulate "azurerm_nat_gateway" {
  create = ["24s"]
}

simulate "azurerm_nat_gateway_public_ip_association" {
  create = ["14s", "21s"]
}

simulate "azurerm_network_ddos_protection_plan" {
  create = ["11s"]
}

simulate "azurerm_network_interface" {
  create  = ["2s", "2s", "4s", "4s", "5s", "15s", "19s", "30s", "36s"]
  destroy = ["11s", "13s", "13s", "17s"]
}

simulate "azurerm_network_interface_backend_address_pool_association" {
  create = ["1s", "3s"]
}

simulate "azurerm_network_interface_security_group_association" {
  create = ["4s", "4s", "5s"]
}

simulate "azurerm_network_security_group" {
  create  = ["3s", "3s", "3s", "5s", "5s", "6s", "6s", "8s", "10s"]
  destroy = ["2s", "2s"]
}

simulate "azurerm_network_security_rule" {
  create = ["2s", "5s", "15s"]
}

simulate "azurerm_network_watcher_flow_log" {
  update = ["13s"]
}

simulate "azurerm_policy_definition" {
  create = ["1m33s"]
}

simulate "azurerm_postgresql_flexible_server" {
  create  = ["5m6s", "6m3s"]
  destroy = ["1m50s"]
}

simulate "azurerm_postgresql_flexible_server_database" {
  create = ["14s"]
}

simulate "azurerm_postgresql_virtual_network_rule" {
  create = ["2m23s", "2m54s"]
}

simulate "azurerm_private_dns_a_record" {
  create = ["2s"]
}

simulate "azurerm_private_dns_zone" {
  create  = ["32s", "34s", "35s"]
  destroy = ["31s"]
}

simulate "azurerm_private_dns_zone_virtual_network_link" {
  create  = ["32s", "32s", "35s", "1m5s"]
  destroy = ["2m14s"]
}

simulate "azurerm_private_endpoint" {
  create = ["1m14s", "2m6s"]
}

simulate "azurerm_public_ip" {
  create  = ["3s", "3s", "4s", "4s", "4s", "5s", "5s", "6s", "6s"]
  destroy = ["11s", "12s", "13s"]
}

simulate "azurerm_recovery_services_vault" {
  create = ["12s"]
}

simulate "azurerm_redis_cache" {
  create = ["20m", "20m", "50m"]
}

simulate "azurerm_redis_enterprise_database" {
  create = ["2m49s"]
}

simulate "azurerm_resource_group" {
  create  = ["500ms", "1s", "2s", "2s", "3s", "5s", "8s", "10s", "12s"]
  destroy = ["16s", "21s", "26s", "47s", "1m6s", "1m24s"]
}

simulate "azurerm_resource_group_policy_assignment" {
  create = ["1m41s"]
}

simulate "azurerm_resource_provider_registration" {
  create = ["1m45s"]
}

simulate "azurerm_role_assignment" {
  create  = ["23s", "26s", "28s", "29s", "33s", "38s"]
  destroy = ["1s", "2s"]
}

simulate "azurerm_role_definition" {
  create = ["4s"]
}

simulate "azurerm_route" {
  create = ["10s"]
}

simulate "azurerm_route_table" {
  create = ["11s"]
}

simulate "azurerm_search_service" {
  create = ["16s"]
}

simulate "azurerm_service_plan" {
  create = ["14s", "24s"]
  update = ["25s"]
}

simulate "azurerm_servicebus_namespace" {
  create = ["19s"]
}

simulate "azurerm_servicebus_subscription" {
  create = ["4s"]
}

simulate "azurerm_servicebus_topic" {
  create = ["6s"]
}

simulate "azurerm_storage_account" {
  create  = ["26s", "26s", "30s"]
  destroy = ["3s", "4s"]
}

simulate "azurerm_storage_account" {
  when   = contains(changes, "network_rules")
  update = ["16s"]
}

simulate "azurerm_storage_blob" {
  create = ["500ms", "1s", "2s"]
}

simulate "azurerm_storage_container" {
  create = ["1s"]
}

simulate "azurerm_storage_management_policy" {
  update = ["2s"]
}

simulate "azurerm_subnet" {
  create  = ["4s", "4s", "4s", "5s", "6s", "6s", "7s", "11s", "23s"]
  destroy = ["10s", "11s", "12s", "21s"]
}

simulate "azurerm_subnet_nat_gateway_association" {
  create = ["6s", "26s"]
}

simulate "azurerm_subnet_network_security_group_association" {
  create  = ["3s", "5s", "6s", "11s", "14s"]
  destroy = ["4s", "6s"]
}

simulate "azurerm_subnet_route_table_association" {
  create = ["10s", "20s", "27s"]
}

simulate "azurerm_synapse_workspace" {
  create = ["3m53s"]
}

simulate "azurerm_user_assigned_identity" {
  create  = ["2s", "4s", "6s", "28s", "32s"]
  destroy = ["3s"]
}

simulate "azurerm_virtual_hub" {
  create = ["10m", "20m"]
}

simulate "azurerm_virtual_machine" {
  create  = ["48s", "56s", "1m", "1m33s", "1m34s", "1m36s", "1m42s", "2m21s"]
  destroy = ["42s", "1m12s"]
  update  = ["1m1s", "1m2s"]
}

simulate "azurerm_virtual_machine_data_disk_attachment" {
  create = ["8s", "11s", "1m1s"]
}

simulate "azurerm_virtual_machine_extension" {
  create = ["1m1s", "7m18s"]
}

simulate "azurerm_virtual_machine_scale_set" {
  create = ["1m13s"]
}

simulate "azurerm_virtual_network" {
  create  = ["5s", "5s", "5s", "6s", "6s", "6s", "7s", "8s", "8s"]
  destroy = ["10s", "11s", "11s", "12s", "12s"]
}

simulate "azurerm_virtual_network_gateway" {
  create = ["24m55s", "39m4s"]
}

simulate "azurerm_virtual_network_gateway_connection" {
  create = ["1m55s"]
}

simulate "azurerm_virtual_network_peering" {
  create = ["11s", "52s"]
}

simulate "azurerm_vpn_gateway" {
  create = ["30m"]
}

simulate "azurerm_windows_virtual_machine" {
  create = ["1m3s", "1m6s", "1m35s"]
  update = ["12s"]
}

simulate "azurerm_windows_virtual_machine" {
  when   = contains(changes, "identity")
  update = ["43s"]
}

simulate "azurerm_windows_virtual_machine_scale_set" {
  create  = ["1m49s", "1m50s"]
  destroy = ["1m14s"]
  update  = ["11s"]
}

simulate "azurerm_windows_virtual_machine_scale_set" {
  when   = contains(changes, "identity")
  update = ["1m2s"]
}

simulate "azurerm_windows_web_app" {
  create = ["1m43s"]
}
