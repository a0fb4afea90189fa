# Locks in the provider. An operation's timeout runs while it waits. Where the provider takes several locks, a block has
# the one that an argument names.

# Version 4 locks by name alone, so networks that have the same name share the lock.
simulate "azurerm_subnet" {
  locks_on = "virtual_network_name"
  source   = "internal/services/network/subnet_resource.go"
}

simulate "azurerm_virtual_network_dns_servers" {
  locks_on = "virtual_network_id"
  source   = "internal/services/network/virtual_network_dns_servers_resource.go"
}

# All peerings share one lock, whichever networks they join.
simulate "azurerm_virtual_network_peering" {
  locks_on = true
  source   = "internal/services/network/virtual_network_peering_resource.go"
}

# The real lock covers the subnet's whole virtual network.
simulate "azurerm_network_interface" {
  group    = "subnet"
  locks_on = "ip_configuration.0.subnet_id"
  source   = "internal/services/network/network_interface_locking.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_app_service_virtual_network_swift_connection", "azurerm_app_service_slot_virtual_network_swift_connection",
  ]
  group    = "subnet"
  locks_on = "subnet_id"
  source   = "internal/services/web/app_service_virtual_network_swift_connection_resource.go"
}

simulate "azurerm_container_group" {
  locks_on = "subnet_ids.0"
  source   = "internal/services/containers/container_group_resource.go"
}

# This association and the next two also lock the subnet's virtual network, which is not simulated.
simulate "azurerm_subnet_network_security_group_association" {
  locks_on = "network_security_group_id"
  source   = "internal/services/network/subnet_network_security_group_association_resource.go"
}

simulate "azurerm_subnet_route_table_association" {
  locks_on = "route_table_id"
  source   = "internal/services/network/subnet_route_table_association_resource.go"
}

simulate "azurerm_subnet_nat_gateway_association" {
  locks_on = "nat_gateway_id"
  source   = "internal/services/network/subnet_nat_gateway_association_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_nat_gateway_public_ip_association", "azurerm_nat_gateway_public_ip_prefix_association",
  ]
  locks_on = "nat_gateway_id"
  source   = "internal/services/network/nat_gateway_public_ip_association_resource.go"
}

simulate "azurerm_route" {
  locks_on = "route_table_name"
  source   = "internal/services/network/route_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_network_interface_security_group_association",
    "azurerm_network_interface_application_gateway_backend_address_pool_association",
    "azurerm_network_interface_application_security_group_association",
    "azurerm_network_interface_backend_address_pool_association", "azurerm_network_interface_nat_rule_association",
  ]
  locks_on = "network_interface_id"
  source   = "internal/services/network/network_interface_security_group_association_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_lb_rule", "azurerm_lb_backend_address_pool", "azurerm_lb_nat_pool", "azurerm_lb_nat_rule",
    "azurerm_lb_outbound_rule", "azurerm_lb_probe",
  ]
  locks_on = "loadbalancer_id"
  source   = "internal/services/loadbalancer/lb_rule_resource.go"
}

simulate "azurerm_lb_backend_address_pool_address" {
  locks_on = "backend_address_pool_id"
  source   = "internal/services/loadbalancer/lb_backend_address_pool_address_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_firewall_network_rule_collection", "azurerm_firewall_application_rule_collection",
    "azurerm_firewall_nat_rule_collection",
  ]
  locks_on = "azure_firewall_name"
  source   = "internal/services/firewall/firewall_network_rule_collection_resource.go"
}

# A firewall locks its policy too, so it waits for the rule collection groups of that policy.
simulate "provider.azurerm" {
  types    = ["azurerm_firewall_policy_rule_collection_group", "azurerm_firewall"]
  locks_on = "firewall_policy_id"
  source   = "internal/services/firewall/firewall_policy_rule_collection_group_resource.go and firewall_resource.go"
}

simulate "azurerm_ip_group_cidr" {
  locks_on = "ip_group_id"
  source   = "internal/services/network/ip_group_cidr_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_virtual_hub_connection", "azurerm_virtual_hub_bgp_connection", "azurerm_virtual_hub_ip",
    "azurerm_virtual_hub_route_table",
  ]
  locks_on = "virtual_hub_id"
  source   = "internal/services/network/virtual_hub_connection_resource.go"
}

simulate "azurerm_virtual_hub_route_table_route" {
  locks_on = "route_table_id"
  source   = "internal/services/network/virtual_hub_route_table_route_resource.go"
}

simulate "azurerm_vpn_gateway_connection" {
  locks_on = "vpn_gateway_id"
  source   = "internal/services/network/vpn_gateway_connection_resource.go"
}

simulate "provider.azurerm" {
  types    = ["azurerm_express_route_circuit_peering", "azurerm_express_route_circuit_authorization"]
  locks_on = "express_route_circuit_name"
  source   = "internal/services/network/express_route_circuit_peering_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_virtual_machine_data_disk_attachment", "azurerm_virtual_machine_implicit_data_disk_from_source",
  ]
  locks_on = "virtual_machine_id"
  source   = "internal/services/compute/virtual_machine_data_disk_attachment_resource.go"
}

simulate "azurerm_key_vault_access_policy" {
  locks_on = "key_vault_id"
  source   = "internal/services/keyvault/key_vault_access_policy_resource.go"
}

simulate "provider.azurerm" {
  types    = ["azurerm_storage_account_network_rules", "azurerm_storage_account_customer_managed_key"]
  locks_on = "storage_account_id"
  source   = "internal/services/storage/storage_account_network_rules_resource.go"
}

simulate "azurerm_federated_identity_credential" {
  group    = "managed identity"
  locks_on = "parent_id"
  source   = "internal/services/managedidentity/federated_identity_credential_resource.go"
  when     = try(self.parent_id, null) != null
}

simulate "azurerm_federated_identity_credential" {
  group    = "managed identity"
  locks_on = "user_assigned_identity_id"
  source   = "internal/services/managedidentity/federated_identity_credential_resource.go"
  when     = try(self.parent_id, null) == null
}

simulate "azurerm_cognitive_deployment" {
  locks_on = "cognitive_account_id"
  source   = "internal/services/cognitive/cognitive_deployment_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_postgresql_flexible_server_database", "azurerm_postgresql_flexible_server_configuration",
    "azurerm_postgresql_flexible_server_firewall_rule",
  ]
  locks_on = "server_id"
  source   = "internal/services/postgres/postgresql_flexible_server_database_resource.go"
}

simulate "azurerm_mysql_flexible_server_configuration" {
  locks_on = "server_name"
  source   = "internal/services/mysql/mysql_flexible_server_configuration_resource.go"
}

simulate "provider.azurerm" {
  types    = ["azurerm_cosmosdb_sql_role_assignment", "azurerm_cosmosdb_sql_role_definition"]
  locks_on = "account_name"
  source   = "internal/services/cosmos/cosmosdb_sql_role_assignment_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_eventhub_authorization_rule", "azurerm_eventhub_namespace_authorization_rule",
    "azurerm_eventhub_namespace_disaster_recovery_config",
  ]
  locks_on = "namespace_name"
  source   = "internal/services/eventhub/eventhub_authorization_rule_resource.go"
}

simulate "azurerm_notification_hub_authorization_rule" {
  locks_on = "namespace_name"
  source   = "internal/services/notificationhub/notification_hub_authorization_rule_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_iothub_shared_access_policy", "azurerm_iothub_consumer_group", "azurerm_iothub_enrichment",
    "azurerm_iothub_fallback_route", "azurerm_iothub_route",
  ]
  locks_on = "iothub_name"
  source   = "internal/services/iothub/iothub_shared_access_policy_resource.go"
}

simulate "provider.azurerm" {
  types = [
    "azurerm_iothub_endpoint_eventhub", "azurerm_iothub_endpoint_servicebus_queue",
    "azurerm_iothub_endpoint_servicebus_topic", "azurerm_iothub_endpoint_storage_container",
  ]
  locks_on = "iothub_id"
  source   = "internal/services/iothub/iothub_endpoint_eventhub_resource.go"
}

simulate "azurerm_app_service_custom_hostname_binding" {
  locks_on = "app_service_name"
  source   = "internal/services/web/app_service_custom_hostname_binding_resource.go"
}

simulate "azurerm_function_app_function" {
  locks_on = "function_app_id"
  source   = "internal/services/appservice/function_app_function_resource.go"
}

simulate "provider.azurerm" {
  types    = ["azurerm_redis_cache_access_policy", "azurerm_redis_cache_access_policy_assignment"]
  locks_on = "redis_cache_id"
  source   = "internal/services/redis/redis_cache_access_policy_resource.go"
}

simulate "azurerm_search_shared_private_link_service" {
  locks_on = "search_service_id"
  source   = "internal/services/search/search_shared_private_link_service_resource.go"
}

simulate "azurerm_virtual_desktop_workspace_application_group_association" {
  locks_on = "workspace_id"
  source   = "internal/services/desktopvirtualization/virtual_desktop_workspace_application_group_association_resource.go"
}

simulate "azurerm_kubernetes_cluster_node_pool" {
  locks_on     = "vnet_subnet_id"
  lock_actions = ["create"]
  source       = "internal/services/containers/kubernetes_cluster_node_pool_resource.go"
}

# The API rejects a change to an AKS cluster while one of its node pools changes, and the other way round. The pools can
# change beside each other. The azapi profile has more blocks of this group.
simulate "azurerm_kubernetes_cluster" {
  group            = "AKS cluster"
  conflicts_on     = "id"
  conflict_actions = ["update", "destroy"]
  conflict_error   = "409 OperationNotAllowed"
  conflict_retry   = false
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azurerm_kubernetes_cluster_node_pool" {
  group            = "AKS cluster"
  conflicts_on     = "kubernetes_cluster_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_shared  = true
  conflict_error   = "409 OperationNotAllowed"
  conflict_retry   = false
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25; Azure/AKS#1913"
}
