# The aws provider. docs/profiles.md has the sources of these figures. Whatever `assumed` lists has none.

simulate "provider.aws" {
  latency            = { median = "1s", p95 = "4s" }
  read               = { median = "300ms", p95 = "1s" }
  forces_replacement = ["name", "name_prefix", "vpc_id", "subnet_id", "availability_zone", "bucket", "cluster_name"]
  assumed            = ["latency", "read", "forces_replacement", "rate_limit"]

  # EC2's figures, with a bucket for each API action. Other services are taken to be alike.
  rate_limit {
    actions    = ["create", "update", "destroy"]
    split      = ["type", "action"]
    per_second = 5
    burst      = 50
    error      = "503 RequestLimitExceeded"
  }

  rate_limit {
    actions    = ["read"]
    split      = ["type"]
    per_second = 20
    burst      = 100
    error      = "503 RequestLimitExceeded"
  }

  retry {
    attempts  = 26
    delay     = "1s"
    max_delay = "5m"
    jitter    = "half"
  }
}

# Networks

simulate "aws_vpc" {
  create             = ["3s", "4s", "4s", "6s", "11s", "11s", "13s", "14s"]
  destroy            = ["500ms", "500ms", "1s"]
  forces_replacement = ["cidr_block", "ipv4_ipam_pool_id", "ipv4_netmask_length"]
}

simulate "aws_subnet" {
  create          = ["1s", "1s", "4s", "4s", "11s", "11s", "11s", "11s", "13s"]
  destroy         = ["1s", "1s", "1s", "2s"]
  create_timeout  = "10m"
  destroy_timeout = "20m"
  unique          = ["cidr_block", "vpc_id"]

  forces_replacement = [
    "vpc_id", "cidr_block", "availability_zone", "availability_zone_id", "ipv6_native", "outpost_arn",
    "ipv4_ipam_pool_id", "ipv4_netmask_length", "ipv6_ipam_pool_id", "ipv6_netmask_length",
    try(self.assign_ipv6_address_on_creation, false) ? "ipv6_cidr_block" : null,
  ]
}

simulate "aws_internet_gateway" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s", "11s"]
  destroy            = ["1s", "17s", "19s", "22s", "25s"]
  forces_replacement = []
  assumed            = ["forces_replacement"]
}

simulate "aws_nat_gateway" {
  create          = ["83s", "85s", "88s", "93s", "94s", "97s", "98s", "100s", "106s", "107s", "108s", "111s", "112s", "137s"]
  destroy         = ["37s", "50s", "52s", "56s", "60s", "79s", "80s"]
  create_timeout  = "10m"
  destroy_timeout = "30m"

  forces_replacement = [
    "subnet_id", "allocation_id", "connectivity_type", "private_ip", "secondary_private_ip_address_count",
  ]

  rate_limit {
    actions    = ["create", "destroy"]
    split      = ["action"]
    per_second = 1
    burst      = 10
    error      = "503 RequestLimitExceeded"
  }
}

simulate "aws_eip" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "3s", "3s", "4s", "6s"]
  destroy            = ["9s"]
  forces_replacement = ["domain", "address"]
  assumed            = ["forces_replacement"]
}

simulate "aws_route" {
  create  = ["1s", "1s", "1s", "2s", "2s", "4s"]
  assumed = ["forces_replacement"]

  forces_replacement = [
    "route_table_id", "destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id",
  ]
}

simulate "aws_route_table" {
  create = ["500ms", "1s", "1s", "1s", "1s", "2s", "2s", "3s", "3s", "5s"]
}

simulate "aws_route_table_association" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s", "5s"]
  forces_replacement = ["subnet_id", "gateway_id"]
  assumed            = ["forces_replacement"]
}

simulate "aws_vpc_endpoint" {
  create             = "45s"
  destroy            = "1m"
  forces_replacement = ["vpc_id", "service_name", "vpc_endpoint_type"]
  assumed            = ["create", "destroy", "forces_replacement"]

  rate_limit {
    actions    = ["create"]
    per_second = 0.3
    burst      = 4
    error      = "503 RequestLimitExceeded"
  }
}

simulate "aws_security_group" {
  create             = ["2s", "2s", "2s", "2s", "3s", "4s", "5s", "10s"]
  destroy            = ["2s"]
  create_timeout     = "10m"
  destroy_timeout    = "15m"
  unique             = ["name", "vpc_id"]
  forces_replacement = ["name", "name_prefix", "description", "vpc_id"]
}

simulate "aws_security_group_rule" {
  create             = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "3s", "10s"]
  destroy            = ["500ms", "1s"]
  create_timeout     = "5m"
  locks_on           = "security_group_id"
  updates_in_place   = ["description"]
  forces_replacement = ["*"]
}

simulate "aws_vpc_security_group_*" {
  forces_replacement = ["security_group_id"]
  assumed            = ["forces_replacement"]
}

# Machines and load balancers

simulate "aws_instance" {
  create          = ["12s", "17s", "19s", "22s", "35s", "36s", "36s"]
  destroy         = ["20s", "20s", "29s", "30s", "31s", "35s"]
  create_timeout  = "10m"
  destroy_timeout = "20m"

  forces_replacement = [
    "ami", "subnet_id", "availability_zone", "key_name", "private_ip", "associate_public_ip_address",
    "security_groups", "ebs_optimized", "tenancy", "host_id", "hibernation", "placement_group",
    "placement_partition_number", "launch_template", "ephemeral_block_device", "ipv6_addresses",
    "ipv6_address_count", "private_dns_name_options", "cpu_core_count", "cpu_threads_per_core",
    try(self.user_data_replace_on_change, false) ? "user_data" : null,
    try(self.user_data_replace_on_change, false) ? "user_data_base64" : null,
  ]

  rate_limit {
    actions    = ["create"]
    per_second = 2
    burst      = 5
    error      = "503 RequestLimitExceeded"
  }

  rate_limit {
    actions    = ["destroy"]
    per_second = 5
    burst      = 100
    error      = "503 RequestLimitExceeded"
  }
}

simulate "aws_ebs_volume" {
  create             = "10s"
  destroy            = "10s"
  forces_replacement = ["availability_zone", "encrypted", "kms_key_id", "snapshot_id"]
  assumed            = ["create", "destroy", "forces_replacement"]
}

simulate "aws_volume_attachment" {
  create             = "20s"
  destroy            = "10s"
  forces_replacement = ["device_name", "instance_id", "volume_id"]
  assumed            = ["create", "destroy", "forces_replacement"]
}

simulate "aws_launch_configuration" {
  forces_replacement = ["*"]
  assumed            = ["forces_replacement"]
}

simulate "aws_autoscaling_group" {
  create             = ["15s", "41s", "43s", "44s", "46s", "46s", "47s", "47s"]
  destroy            = ["89s", "92s", "93s", "101s", "118s", "141s", "151s"]
  forces_replacement = ["name", "name_prefix"]
  assumed            = ["forces_replacement"]
}

simulate "aws_lb" {
  create             = ["126s", "139s", "142s", "157s", "157s", "172s", "172s", "192s", "192s"]
  destroy            = ["3s", "3s"]
  create_timeout     = "10m"
  destroy_timeout    = "10m"
  unique             = "name"
  forces_replacement = ["name", "name_prefix", "internal", "load_balancer_type", "customer_owned_ipv4_pool"]
}

simulate "aws_lb_listener" {
  forces_replacement = ["load_balancer_arn"]
  assumed            = ["forces_replacement"]
}

simulate "aws_lb_listener_rule" {
  forces_replacement = ["listener_arn"]
  assumed            = ["forces_replacement"]
}

simulate "aws_lb_target_group" {
  create = ["1s", "1s", "1s", "1s", "2s", "5s", "16s"]
  unique = "name"

  forces_replacement = [
    "name", "name_prefix", "port", "protocol", "protocol_version", "vpc_id", "target_type", "ip_address_type",
  ]
}

simulate "aws_lb_target_group_attachment" {
  forces_replacement = ["target_group_arn", "target_id", "port"]
}

simulate "aws_eks_cluster" {
  create          = ["402s", "447s", "503s", "546s", "562s", "612s", "652s", "663s"]
  destroy         = ["84s", "146s", "151s", "204s", "209s"]
  create_timeout  = "30m"
  update_timeout  = "60m"
  destroy_timeout = "15m"
  unique          = "name"

  forces_replacement = [
    "name", "role_arn", "bootstrap_self_managed_addons", "remote_network_config",
    can(self.encryption_config[0]) ? null : "encryption_config",
  ]
}

simulate "aws_eks_node_group" {
  create          = ["88s", "89s", "108s", "119s", "129s", "130s", "134s", "149s", "1979s"]
  destroy         = ["501s"]
  create_timeout  = "60m"
  destroy_timeout = "60m"
  unique          = ["node_group_name", "cluster_name"]

  forces_replacement = [
    "cluster_name", "node_group_name", "node_group_name_prefix", "node_role_arn", "subnet_ids", "instance_types",
    "ami_type", "capacity_type", "disk_size", "remote_access",
  ]
}

simulate "aws_lambda_function" {
  create             = ["9s", "10s", "11s", "14s", "16s", "17s", "25s", "229s"]
  create_timeout     = "10m"
  destroy_timeout    = "10m"
  unique             = "function_name"
  forces_replacement = ["function_name", "package_type", "tenancy_config"]
}

# Storage, identity and names

simulate "aws_db_instance" {
  create          = ["197s", "207s", "207s", "294s", "295s", "297s", "302s", "409s", "947s"]
  update          = "1m"
  destroy         = "4m"
  create_timeout  = "50m"
  update_timeout  = "80m"
  destroy_timeout = "60m"
  unique          = "identifier"
  assumed         = ["update", "destroy"]

  forces_replacement = [
    "engine", "db_name", "username", "availability_zone", "storage_encrypted", "kms_key_id", "snapshot_identifier",
    "restore_to_point_in_time", "character_set_name", "nchar_character_set_name", "timezone", "backup_target",
    "custom_iam_instance_profile",
    try(self.multi_tenant, false) ? null : "multi_tenant",
  ]
}

simulate "aws_dynamodb_table" {
  create             = "8s"
  destroy            = "4s"
  forces_replacement = ["name", "hash_key", "range_key"]
  assumed            = ["create", "destroy", "forces_replacement"]
}

simulate "aws_s3_bucket" {
  create             = ["500ms", "1s", "1s", "2s", "3s", "4s", "20s"]
  unique             = "bucket"
  forces_replacement = ["bucket", "bucket_prefix"]
}

simulate "aws_sqs_queue" {
  create = ["1s", "1s", "26s"]
}

simulate "aws_iam_*" {
  forces_replacement = ["name", "name_prefix", "path"]
  assumed            = ["forces_replacement", "rate_limit"]

  rate_limit {
    split      = ["type", "action"]
    per_second = 5
    burst      = 50
    error      = "400 Throttling"
  }
}

simulate "aws_iam_role" {
  create             = ["1s", "1s", "1s", "1s", "1s", "1s", "2s", "2s", "2s", "3s"]
  unique             = "name"
  forces_replacement = ["name", "name_prefix", "path"]
}

simulate "aws_iam_role_policy" {
  forces_replacement = ["name", "name_prefix", "role"]
  assumed            = ["forces_replacement"]
}

simulate "aws_iam_role_policy_attachment" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s"]
  forces_replacement = ["role", "policy_arn"]
  assumed            = ["forces_replacement"]
}

simulate "aws_route53_*" {
  rate_limit {
    per_second = 10
    burst      = 50
    error      = "400 Throttling"
  }
}

simulate "aws_route53_record" {
  create             = ["32s", "33s", "35s", "35s", "38s", "46s", "50s"]
  destroy            = "35s"
  update             = ["48s"]
  create_timeout     = "30m"
  destroy_timeout    = "30m"
  forces_replacement = ["name", "zone_id"]
  assumed            = ["destroy"]
}

simulate "aws_cloudfront_distribution" {
  create  = ["43s", "151s", "167s", "184s", "215s", "223s", "372s", "473s", "1422s"]
  update  = "3m"
  destroy = ["443s"]
  assumed = ["update"]
}
