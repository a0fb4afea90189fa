# The azurerm provider. docs/profiles.md has the sources of these figures. Whatever `assumed` lists has none.

simulate "provider.azurerm" {
  latency            = { median = "8s", p95 = "25s" }
  read               = { median = "500ms", p95 = "2s" }
  timeout            = "30m"
  forces_replacement = ["name", "resource_group_name", "location"]
  assumed            = ["latency", "read", "timeout", "forces_replacement"]

  rate_limit {
    actions    = ["create", "update"]
    per_second = 10
    burst      = 200
  }

  rate_limit {
    actions    = ["destroy"]
    per_second = 10
    burst      = 200
  }

  rate_limit {
    actions    = ["read"]
    per_second = 25
    burst      = 250
  }

  retry {
    delay       = "1s"
    max_delay   = "61s"
    retry_after = true
  }
}

simulate "azurerm_resource_group" {
  create             = ["1s", "1s", "1s", "3s", "8s", "11s", "12s", "25s"]
  destroy            = ["1s", "17s", "18s", "18s", "45s", "47s", "70s", "81s", "83s", "168s"]
  create_timeout     = "90m"
  destroy_timeout    = "90m"
  unique             = "name"
}

simulate "azurerm_virtual_network" {
  create             = ["4s", "4s", "9s", "14s", "14s", "16s", "18s"]
  destroy            = ["10s", "10s", "11s", "11s", "11s", "11s", "11s", "12s", "13s"]
  create_timeout     = "30m"
  destroy_timeout    = "30m"
  unique             = ["name", "resource_group_name"]
}

simulate "azurerm_subnet" {
  create             = ["3s", "4s", "4s", "5s", "5s", "6s", "6s", "7s", "13s"]
  destroy            = ["10s", "13s"]
  create_timeout     = "30m"
  destroy_timeout    = "30m"
  locks_on           = "virtual_network_name"
  unique             = ["name", "virtual_network_name", "resource_group_name"]
}

simulate "azurerm_network_interface" {
  create  = ["3s", "7s", "11s", "12s", "14s"]
  destroy = ["11s"]
}

simulate "azurerm_public_ip" {
  create  = ["2s", "4s", "5s", "6s", "11s"]
  destroy = ["500ms", "12s", "22s"]
}

simulate "azurerm_private_endpoint" {
  create             = "1m"
  destroy            = "1m"
  create_timeout     = "60m"
  destroy_timeout    = "60m"
  unique             = ["name", "resource_group_name"]
  assumed            = ["create", "destroy"]
}

simulate "azurerm_dns_a_record" {
  create             = "12s"
  create_timeout     = "30m"
  destroy_timeout    = "30m"
  unique             = ["name", "zone_name", "resource_group_name"]
  assumed            = ["create"]
}

simulate "azurerm_linux_virtual_machine" {
  create          = ["27s", "47s", "48s", "49s"]
  destroy         = "1m"
  create_timeout  = "45m"
  destroy_timeout = "45m"
  unique          = ["name", "resource_group_name"]
  assumed         = ["destroy"]
}

simulate "azurerm_kubernetes_cluster" {
  create         = ["211s", "219s", "229s", "285s", "286s", "450s", "504s"]
  update         = "3m"
  destroy        = "4m"
  create_timeout = "90m"
  assumed        = ["update", "destroy"]
}

simulate "azurerm_storage_account" {
  create          = ["21s", "22s", "22s", "27s", "72s"]
  create_timeout  = "60m"
  destroy_timeout = "60m"
  unique          = "name"
}

# Data sources

simulate "data.azurerm_client_config" {
  assumed = ["values"]
  values = {
    client_id       = try(provider.client_id, "00000000-0000-0000-0000-000000000001")
    object_id       = "00000000-0000-0000-0000-000000000002"
    subscription_id = try(provider.subscription_id, "00000000-0000-0000-0000-000000000003")
    tenant_id       = try(provider.tenant_id, "00000000-0000-0000-0000-000000000004")
  }
}

simulate "data.azurerm_subscription" {
  assumed = ["values"]
  values = [for id in [try(self.subscription_id, provider.subscription_id, "00000000-0000-0000-0000-000000000003")] : {
    id              = "/subscriptions/${id}"
    subscription_id = id
    tenant_id       = try(provider.tenant_id, "00000000-0000-0000-0000-000000000004")
  }][0]
}

simulate "data.azurerm_resource_group" {
  assumed = ["values"]
  values = {
    id       = "/subscriptions/${try(provider.subscription_id, "00000000-0000-0000-0000-000000000003")}/resourceGroups/${self.name}"
    location = "westeurope"
    tags     = tomap({})
  }
}
