// Help for the types that the probe cannot get planned by itself, mostly because their errors do not say what is wrong.

/**
 * `values` are the samples of an argument, `set` is its value in the base configuration, and `beside` is what its own
 * trials need set. A key may name several arguments.
 * @typedef {{ values?: unknown[], isChoice?: boolean, set?: unknown, beside?: Record<string, unknown> }} Seed
 */

/** @type {(...values: unknown[]) => Seed} */
const values = (...values) => ({ values });

/** @type {(...values: unknown[]) => Seed} */
const choices = (...values) => ({ values, isChoice: true });

/** @type {(value: unknown) => Seed} */
const set = (value) => ({ set: value });

/** @type {(settings: Record<string, unknown>, ...values: unknown[]) => Seed} */
const beside = (settings, ...values) => ({ beside: settings, ...(values.length > 0 && { values }) });

/** The tls provider takes any other text for a hash that an earlier version stored, and updates that in place. */
const pem = values(...["AAAA", "BBBB"].map((body) => `-----BEGIN SAMPLE-----\n${body}\n-----END SAMPLE-----\n`));

/** The provider reads such a policy before it compares two, and to it any other JSON is an empty one. */
const lifecyclePolicy = (/** @type {number} */ rulePriority) => {
  const selection = { tagStatus: "any", countType: "imageCountMoreThan", countNumber: 5 };
  return JSON.stringify({ rules: [{ rulePriority, selection, action: { type: "expire" } }] });
};

/** One plan of these types takes half a minute, so they are not probed. */
export const TOO_SLOW = new Set(["aws_wafv2_web_acl_rule"]);

/** @type {[RegExp, Record<string, Seed>][]} */
export const SEEDS = [
  [/^aws_/, { region: values("us-east-1", "us-west-2", "eu-west-1") }],
  [
    /^aws_a?lb$/,
    {
      "dns_record_client_routing_policy enable_cross_zone_load_balancing enforce_security_group_inbound_rules_on_private_link_traffic":
        beside({ load_balancer_type: "network" }),
    },
  ],
  [
    /^aws_a?lb_listener$/,
    {
      protocol: { ...choices("HTTPS", "HTTP"), ...set("HTTPS") },
      tcp_idle_timeout_seconds: beside({ protocol: "TCP" }, 100, 200),
    },
  ],
  [
    /^aws_a?lb_target_group$/,
    {
      target_type: set("instance"),
      port: set(80),
      protocol: { ...choices("HTTP", "HTTPS", "TCP"), ...set("HTTP") },
      vpc_id: set("one"),
      preserve_client_ip: beside({ protocol: "TCP" }, "false", "true"),
    },
  ],
  [/^aws_api_gateway_integration$/, { timeout_milliseconds: values(1000, 2000) }],
  [/^aws_db_instance$/, { blue_green_update: beside({ engine: "mysql" }) }],
  [
    /^aws_dynamodb_table$/,
    {
      hash_key: set("one"),
      billing_mode: set("PAY_PER_REQUEST"),
      attribute: set([{ name: "one", type: "S" }]),
    },
  ],
  [/^aws_ebs_volume$/, { "iops throughput": beside({ type: "gp3" }, 500, 1000) }],
  [/^aws_ecr_lifecycle_policy$/, { policy: values(...[1, 2, 3].map(lifecyclePolicy)) }],
  [/^aws_lightsail_instance$/, { availability_zone: values("ap-south-2a", "ap-south-2b") }],
  [
    /^aws_s3_bucket_lifecycle_configuration$/,
    {
      "rule.transition.storage_class rule.noncurrent_version_transition.storage_class": choices(
        "GLACIER",
        "STANDARD_IA",
      ),
      "rule.transition.date": values("2031-01-01T00:00:00Z", "2032-01-01T00:00:00Z"),
    },
  ],
  [/^aws_sns_topic$/, { "archive_policy fifo_throughput_scope": beside({ fifo_topic: true, name: "one.fifo" }) }],
  [/^aws_sqs_queue$/, { kms_data_key_reuse_period_seconds: beside({ kms_master_key_id: "one" }, 600, 1200) }],

  [
    /^azuread_group/,
    { "behaviors provisioning_options theme visibility": beside({ types: ["Unified"], mail_enabled: true }) },
  ],
  [/^azurerm_/, { location: values("westeurope", "northeurope", "eastus") }],
  [
    /^azurerm_application_gateway$/,
    {
      probe: beside({ "probe.host": "one", "probe.protocol": "Http", "probe.path": "/" }),
      "probe.pick_host_name_from_backend_http_settings probe.proxy_protocol_header_enabled": beside({
        "probe.protocol": "Tcp",
      }),
    },
  ],
  [/^azurerm_cdn_frontdoor_firewall_policy$/, { sku_name: set("Premium_AzureFrontDoor") }],
  [/^azurerm_cdn_profile$/, { sku: choices("Standard_Microsoft", "Standard_ChinaCdn") }],
  [
    /^azurerm_iothub$/,
    {
      endpoint: beside({ "endpoint.type": "AzureIotHub.StorageContainer", "endpoint.authentication_type": "keyBased" }),
    },
  ],
  [
    /^azurerm_mssql_database$/,
    {
      auto_pause_delay_in_minutes: beside({ sku_name: "GP_S_Gen5_2" }, 60, 120),
      min_capacity: beside({ sku_name: "GP_S_Gen5_2" }, 1, 2),
      transparent_data_encryption_enabled: beside({ sku_name: "DW100c" }),
    },
  ],
  [
    /^azurerm_mssql_elasticpool$/,
    {
      "sku.name": values("GP_Gen5"),
      "sku.tier": values("GeneralPurpose"),
      "sku.capacity": values(4, 8),
      "sku.family": set("Gen5"),
      max_size_gb: set(100),
      "per_database_settings.min_capacity": values(1, 2),
      "per_database_settings.max_capacity": values(2, 4),
    },
  ],
  [
    /^azurerm_postgresql_flexible_server$/,
    {
      sku_name: { ...values("GP_Standard_D2s_v3", "GP_Standard_D4s_v3"), ...set("GP_Standard_D2s_v3") },
      version: choices("14", "15", "16"),
    },
  ],
  [/^azurerm_static_web_app$/, { "basic_auth identity": beside({ sku_tier: "Standard", sku_size: "Standard" }) }],

  [
    /^google_compute_region_backend_service$/,
    { backend: beside({ load_balancing_scheme: "INTERNAL_MANAGED", "backend.capacity_scaler": 1 }) },
  ],
  [
    /^google_compute_(region_)?instance/,
    {
      "network_interface.ipv6_address network_interface.ipv6_access_config.external_ipv6": values(
        "2001:db8::1",
        "2001:db8::2",
      ),
    },
  ],
  [
    /^google_dns_managed_zone$/,
    {
      "private_visibility_config.networks.network_url": values(
        "projects/p/global/networks/one",
        "projects/p/global/networks/two",
      ),
    },
  ],
  [
    /^google_sql_database_instance$/,
    { "settings.backup_configuration.point_in_time_recovery_enabled": beside({ database_version: "POSTGRES_15" }) },
  ],

  [/^helm_release$/, { chart: values("./one", "./two"), keyring: beside({ verify: true }) }],
  [/^local_/, { file_permission: values("0600", "0644"), directory_permission: values("0700", "0755") }],
  [/^time_/, { "rfc3339 base_rfc3339 rotation_rfc3339": values("2031-01-01T00:00:00Z", "2032-01-01T00:00:00Z") }],
  [/^tls_/, { "private_key_pem ca_private_key_pem ca_cert_pem cert_request_pem": pem }],
];
