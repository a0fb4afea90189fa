# The azapi provider. Paths are those of version 2.12. Whatever `assumed` lists has no source.

# The limits are those of Resource Manager. The provider retries 408, 429 and most server errors until the timeout, but
# not 409. Its waits are 0.8s times 1, 3, 7, 15 and so on, each multiplied by a random number between 0.8 and 1.3. The
# retry block approximates that.
simulate "provider.azapi" {
  latency      = { median = "8s", p95 = "25s" }
  read         = { median = "500ms", p95 = "2s" }
  timeout      = "30m"
  read_timeout = "5m"
  source       = "https://learn.microsoft.com/azure/azure-resource-manager/management/request-limits-and-throttling; internal/services/azapi_resource.go; internal/clients/client.go; Azure/azure-sdk-for-go sdk/azcore/runtime/policy_retry.go"
  assumed      = ["latency", "read"]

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
    factor      = 2.3
    max_delay   = "60s"
    jitter      = "half"
    retry_after = true
  }
}

# The `type` argument includes the API version, so this misses a duplicate that uses another version. The provider looks
# for the object before it takes any lock, so creates that start together all succeed.
simulate "azapi_resource" {
  forces_replacement   = ["name", "parent_id", "location", "replace_triggers_external_values"]
  unique               = ["name", "parent_id", "type"]
  unique_unless_within = "1s"
  unique_error         = "The resource already exists, and Terraform can manage it only after an import"
  source               = "internal/services/azapi_resource.go"
  assumed              = ["forces_replacement", "unique_unless_within"]
}

# The provider takes a lock for each id in `locks`, while the timeout runs. Only the first is simulated.
simulate "provider.azapi" {
  types = [
    "azapi_resource", "azapi_update_resource", "azapi_resource_action", "azapi_data_plane_resource",
  ]
  when     = try(length(self.locks), 0) > 0
  locks_on = "locks.0"
  source   = "internal/services/azapi_resource.go"
}

# With a `retry` argument, the waits start at about 10s and grow to 3m. Its own intervals are not simulated.
simulate "provider.azapi" {
  types = [
    "azapi_resource", "azapi_update_resource", "azapi_resource_action", "azapi_data_plane_resource",
  ]
  when   = try(self.retry, null) != null
  source = "internal/clients/options.go; docs/resources/resource.md"

  retry {
    delay       = "13s"
    factor      = 2.5
    max_delay   = "3m"
    jitter      = "half"
    retry_after = true
  }
}

# Microsoft.Network has a limit of its own. Its DNS services have others, which are not simulated for this provider.
simulate "azapi_resource" {
  when   = startswith(lower(self.type), "microsoft.network/") && !can(regex("(?i)dnszones", self.type))
  source = "https://learn.microsoft.com/azure/azure-resource-manager/management/request-limits-and-throttling"

  rate_limit {
    actions = ["create", "update", "destroy"]
    window  = "5m"
    burst   = 1000
  }
}

# Parents that accept one change at a time. An object with `locks` waits for its lock instead. One with `retry` tries
# again, on the assumption that its patterns match the error. Any other fails.

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.network/virtualnetworks/subnets@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) == null
  )
  group            = "virtual network"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 AnotherOperationInProgress"
  conflict_retry   = false
  source           = "Azure/terraform-provider-azapi#503"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.network/virtualnetworks/subnets@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) != null
  )
  group            = "virtual network"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 AnotherOperationInProgress"
  source           = "Azure/terraform-provider-azapi#503"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.managedidentity/userassignedidentities/federatedidentitycredentials@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) == null
  )
  group            = "managed identity"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity"
  conflict_retry   = false
  source           = "Azure/bicep#10928; radius-project/radius#7181"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.managedidentity/userassignedidentities/federatedidentitycredentials@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) != null
  )
  group            = "managed identity"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity"
  source           = "Azure/bicep#10928; radius-project/radius#7181"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.cognitiveservices/accounts/deployments@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) == null
  )
  group            = "AI services account"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 RequestConflict"
  conflict_retry   = false
  source           = "microsoft/aspire#3409; Azure-Samples/tutor#117"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.cognitiveservices/accounts/deployments@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) != null
  )
  group            = "AI services account"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 RequestConflict"
  source           = "microsoft/aspire#3409; Azure-Samples/tutor#117"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.network/virtualhubs/bgpconnections@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) == null
  )
  group            = "virtual hub"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "ConflictError"
  conflict_retry   = false
  source           = "Azure/terraform-provider-azapi#117"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.network/virtualhubs/bgpconnections@")
    && try(length(self.locks), 0) == 0
    && try(self.retry, null) != null
  )
  group            = "virtual hub"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "ConflictError"
  source           = "Azure/terraform-provider-azapi#117"
}

# An AKS cluster conflicts with its node pools, as the azurerm profile says. A lock is of no help against that provider.
simulate "azapi_update_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters@")
    && try(self.retry, null) == null
  )
  group            = "AKS cluster"
  conflicts_on     = "resource_id"
  conflict_actions = ["create", "update"]
  conflict_error   = "409 OperationNotAllowed"
  conflict_retry   = false
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azapi_update_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters@")
    && try(self.retry, null) != null
  )
  group            = "AKS cluster"
  conflicts_on     = "resource_id"
  conflict_actions = ["create", "update"]
  conflict_error   = "409 OperationNotAllowed"
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters@")
    && try(self.retry, null) == null
  )
  group            = "AKS cluster"
  conflicts_on     = "id"
  conflict_actions = ["update", "destroy"]
  conflict_error   = "409 OperationNotAllowed"
  conflict_retry   = false
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters@")
    && try(self.retry, null) != null
  )
  group            = "AKS cluster"
  conflicts_on     = "id"
  conflict_actions = ["update", "destroy"]
  conflict_error   = "409 OperationNotAllowed"
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters/agentpools@")
    && try(self.retry, null) == null
  )
  group            = "AKS cluster"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_shared  = true
  conflict_error   = "409 OperationNotAllowed"
  conflict_retry   = false
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}

simulate "azapi_resource" {
  when = (
    startswith(lower(self.type), "microsoft.containerservice/managedclusters/agentpools@")
    && try(self.retry, null) != null
  )
  group            = "AKS cluster"
  conflicts_on     = "parent_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_shared  = true
  conflict_error   = "409 OperationNotAllowed"
  source           = "Azure/terraform-azurerm-aks#418; Azure/terraform-azurerm-avm-ptn-aks-production#25"
}
