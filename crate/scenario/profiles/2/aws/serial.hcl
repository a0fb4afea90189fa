# One change at a time

# The newer aws_vpc_security_group_ingress_rule and _egress_rule take no lock.
simulate "aws_security_group_rule" {
  locks_on           = "security_group_id"
  timeout_after_lock = true
  source             = "internal/service/ec2/vpc_security_group_rule.go"
}

simulate "aws_network_interface_sg_attachment" {
  locks_on           = "network_interface_id"
  timeout_after_lock = true
  source             = "internal/service/ec2/vpc_network_interface_sg_attachment.go"
}

simulate "aws_vpc_endpoint_subnet_association" {
  locks_on           = "vpc_endpoint_id"
  timeout_after_lock = true
  source             = "internal/service/ec2/vpc_endpoint_subnet_association.go"
}

simulate "aws_ec2_managed_prefix_list_entry" {
  locks_on = "prefix_list_id"
  source   = "internal/service/ec2/vpc_managed_prefix_list_entry.go"
}

simulate "aws_lambda_permission" {
  locks_on           = "function_name"
  timeout_after_lock = true
  source             = "internal/service/lambda/permission.go"
}

# To save memory, the provider works on only one function from a local archive at a time.
simulate "aws_lambda_function" {
  when               = try(self.filename, null) != null && try(self.filename, "") != ""
  locks_on           = true
  lock_actions       = ["create", "update"]
  timeout_after_lock = true
  source             = "internal/service/lambda/function.go"
}

simulate "aws_lambda_layer_version" {
  when               = try(self.filename, null) != null && try(self.filename, "") != ""
  locks_on           = true
  lock_actions       = ["create", "update"]
  timeout_after_lock = true
  source             = "internal/service/lambda/layer_version.go"
}

simulate "aws_api_gateway_method_response" {
  locks_on           = true
  lock_actions       = ["create", "update"]
  timeout_after_lock = true
  source             = "internal/service/apigateway/method_response.go"
}

simulate "aws_appsync_resolver" {
  locks_on           = "api_id"
  timeout_after_lock = true
  source             = "internal/service/appsync/resolver.go"
}

simulate "aws_cloudwatch_log_metric_filter" {
  locks_on           = "log_group_name"
  timeout_after_lock = true
  source             = "internal/service/logs/metric_filter.go"
}

simulate "aws_eks_fargate_profile" {
  locks_on           = "cluster_name"
  timeout_after_lock = true
  source             = "internal/service/eks/fargate_profile.go"
}

simulate "aws_signer_signing_profile_permission" {
  locks_on           = "profile_name"
  timeout_after_lock = true
  source             = "internal/service/signer/signing_profile_permission.go"
}

# Each change to WAF Classic needs a token, and only one token is valid at a time.
simulate "provider.aws" {
  types = [
    "aws_waf_byte_match_set", "aws_waf_geo_match_set", "aws_waf_ipset", "aws_waf_rate_based_rule",
    "aws_waf_regex_match_set", "aws_waf_regex_pattern_set", "aws_waf_rule", "aws_waf_rule_group",
    "aws_waf_size_constraint_set", "aws_waf_sql_injection_match_set", "aws_waf_web_acl", "aws_waf_xss_match_set",
  ]
  locks_on           = true
  timeout_after_lock = true
  source             = "internal/service/waf/token_handlers.go"
}

simulate "provider.aws" {
  types = [
    "aws_wafregional_byte_match_set", "aws_wafregional_geo_match_set", "aws_wafregional_ipset",
    "aws_wafregional_rate_based_rule", "aws_wafregional_regex_match_set", "aws_wafregional_regex_pattern_set",
    "aws_wafregional_rule", "aws_wafregional_rule_group", "aws_wafregional_size_constraint_set",
    "aws_wafregional_sql_injection_match_set", "aws_wafregional_web_acl", "aws_wafregional_xss_match_set",
  ]
  locks_on           = "region"
  timeout_after_lock = true
  source             = "internal/service/wafregional/token_handlers.go"
}

# A zone is busy only while it accepts a change. The rest of the time is spent waiting for the change to spread.
simulate "aws_route53_record" {
  conflicts_on     = "zone_id"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "400 PriorRequestNotComplete"
  conflict_for     = "1s"
  source           = "AWS API reference, route53 ChangeResourceRecordSets"
  assumed          = ["conflict_for"]
}

# Changes to the settings of one bucket can collide. The SDK does not count that as throttling, so it retries much
# sooner.
simulate "provider.aws" {
  types = [
    "aws_s3_bucket_abac", "aws_s3_bucket_accelerate_configuration", "aws_s3_bucket_acl",
    "aws_s3_bucket_analytics_configuration", "aws_s3_bucket_cors_configuration",
    "aws_s3_bucket_intelligent_tiering_configuration", "aws_s3_bucket_inventory",
    "aws_s3_bucket_lifecycle_configuration", "aws_s3_bucket_logging", "aws_s3_bucket_metadata_configuration",
    "aws_s3_bucket_metric", "aws_s3_bucket_notification", "aws_s3_bucket_object_lock_configuration",
    "aws_s3_bucket_ownership_controls", "aws_s3_bucket_policy", "aws_s3_bucket_public_access_block",
    "aws_s3_bucket_replication_configuration", "aws_s3_bucket_request_payment_configuration",
    "aws_s3_bucket_server_side_encryption_configuration", "aws_s3_bucket_versioning",
    "aws_s3_bucket_website_configuration",
  ]
  conflicts_on     = "bucket"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 OperationAborted"
  conflict_for     = "100ms"
  source           = "internal/service/s3/service_package.go; internal/conns/backoff_delayer.go"
  assumed          = ["conflict_for"]

  retry {
    attempts  = 25
    delay     = "120ms"
    max_delay = "5m"
    jitter    = "half"
  }
}

simulate "aws_cloudformation_stack_set_instance" {
  conflicts_on     = "stack_set_name"
  conflict_actions = ["create", "update", "destroy"]
  conflict_error   = "409 OperationInProgressException"
  source           = "ljfranklin/terraform-resource#139; internal/service/cloudformation/service_package.go"
}
