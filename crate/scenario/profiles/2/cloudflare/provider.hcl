# The cloudflare provider, as of version 5 unless a comment says otherwise. Whatever `assumed` lists has no source.

simulate "provider.cloudflare" {
  latency = { median = "600ms", p95 = "2s" }
  read    = { median = "300ms", p95 = "800ms" }
  assumed = ["latency", "read"]
}

simulate "provider.cloudflare" {
  source = "https://developers.cloudflare.com/fundamentals/api/reference/limits/"

  rate_limit {
    window = "5m"
    burst  = 1200
    error  = "429 Too Many Requests"
  }
}

# Version 5 does not pace its requests, and it ignores a Retry-After of a minute or more. Releases up to 5.15 made only
# three attempts.
simulate "provider.cloudflare" {
  source = "cloudflare/terraform-provider-cloudflare#5505; cloudflare/cloudflare-go v6.6.0 internal/requestconfig/requestconfig.go"

  retry {
    attempts  = 11
    delay     = "2s"
    max_delay = "30s"
  }
}

# These types exist only before version 5. Those versions send at most four requests a second, which keeps them within
# the limit.
simulate "provider.cloudflare" {
  types = [
    "cloudflare_access_application", "cloudflare_access_ca_certificate", "cloudflare_access_custom_page",
    "cloudflare_access_group", "cloudflare_access_identity_provider", "cloudflare_access_keys_configuration",
    "cloudflare_access_mutual_tls_certificate", "cloudflare_access_mutual_tls_hostname_settings",
    "cloudflare_access_organization", "cloudflare_access_policy", "cloudflare_access_service_token",
    "cloudflare_access_tag", "cloudflare_argo", "cloudflare_device_dex_test", "cloudflare_device_managed_networks",
    "cloudflare_device_policy_certificates", "cloudflare_device_posture_integration", "cloudflare_device_posture_rule",
    "cloudflare_device_settings_policy", "cloudflare_dlp_profile", "cloudflare_fallback_domain",
    "cloudflare_gre_tunnel", "cloudflare_hostname_tls_setting_ciphers", "cloudflare_infrastructure_access_target",
    "cloudflare_ipsec_tunnel", "cloudflare_managed_headers", "cloudflare_record", "cloudflare_risk_behavior",
    "cloudflare_split_tunnel", "cloudflare_static_route", "cloudflare_teams_account", "cloudflare_teams_list",
    "cloudflare_teams_location", "cloudflare_teams_proxy_endpoint", "cloudflare_teams_rule", "cloudflare_tunnel",
    "cloudflare_tunnel_config", "cloudflare_tunnel_route", "cloudflare_tunnel_virtual_network",
    "cloudflare_worker_cron_trigger", "cloudflare_worker_domain", "cloudflare_worker_route", "cloudflare_worker_script",
    "cloudflare_worker_secret", "cloudflare_zone_settings_override",
  ]
  source = "cloudflare/terraform-provider-cloudflare v4.52.0 internal/consts/provider.go; cloudflare/cloudflare-go v0.115.0 cloudflare.go"

  rate_limit {
    per_second = 4
    burst      = 1
    error      = "client-side throttling"
  }

  retry {
    retry_after = true
  }
}

simulate "cloudflare_record" {
  requests = { create = 2, update = 2 }
  source   = "cloudflare/terraform-provider-cloudflare v4.52.0 internal/sdkv2provider/resource_cloudflare_record.go"
}

# Unique names

# A name can have only one CNAME record.
simulate "cloudflare_dns_record" {
  when         = try(self.type, "") == "CNAME"
  unique       = ["name", "zone_id"]
  unique_error = "400 code 81053: a record with that name exists already"
  source       = "hashicorp/terraform#10065; cloudflare/terraform-provider-cloudflare#1247"
}

# Other records can share a name if their contents differ.
simulate "cloudflare_dns_record" {
  when         = try(self.type, "") != "CNAME" && try(self.content, null) != null
  unique       = ["content", "name", "type", "priority", "zone_id"]
  unique_error = "400 code 81058: an identical record exists already"
  source       = "jeessy2/ddns-go#1378"
}

# Before version 5, the provider can take over the other record, and otherwise keeps trying for a while.
simulate "cloudflare_record" {
  when         = try(self.allow_overwrite, false) != true && try(self.type, "") == "CNAME"
  unique       = ["name", "zone_id"]
  unique_retry = "30s"
  unique_error = "expected DNS record to not already be present but already exists"
  source       = "onedr0p/cluster-template#225"
}

simulate "cloudflare_record" {
  when = (
    try(self.allow_overwrite, false) != true && try(self.type, "") != "CNAME" &&
    (try(self.content, null) != null || try(self.value, null) != null)
  )
  unique       = ["name", "content", "value", "type", "priority", "zone_id"]
  unique_retry = "30s"
  unique_error = "expected DNS record to not already be present but already exists"
  source       = "onedr0p/cluster-template#225; joshuaavalon/docker-cloudflare#76"
}

# A zone or an account has one entry point for each phase.
simulate "cloudflare_ruleset" {
  when         = contains(["root", "zone"], try(self.kind, ""))
  unique       = ["phase", "kind", "zone_id", "account_id"]
  unique_error = "the phase has a ruleset already"
  source       = "cloudflare/terraform-provider-cloudflare#5599"
}

# Objects that cannot be deleted while they are in use

# The arguments that end in _id and _ids are those of version 4.
simulate "cloudflare_load_balancer_pool" {
  locked_while_used = true
  used_by = [
    "cloudflare_load_balancer.country_pools", "cloudflare_load_balancer.default_pool_ids",
    "cloudflare_load_balancer.default_pools", "cloudflare_load_balancer.fallback_pool",
    "cloudflare_load_balancer.fallback_pool_id", "cloudflare_load_balancer.pop_pools",
    "cloudflare_load_balancer.region_pools",
  ]
  in_use_error = "412 code 1005: a load balancer refers to the pool"
  source       = "cloudflare/terraform-provider-cloudflare#66, #7306"
}
