# The aws provider. Whatever `assumed` lists has no source. Paths that start with internal/ are in
# hashicorp/terraform-provider-aws, and the API reference is the one in the service models of boto/botocore.

# Services that publish no rate limit are taken to be like EC2, which has a bucket for each API action.
simulate "provider.aws" {
  latency            = { median = "1s", p95 = "4s" }
  read               = { median = "300ms", p95 = "1s" }
  forces_replacement = ["name", "name_prefix", "vpc_id", "subnet_id", "availability_zone", "bucket", "cluster_name"]
  assumed            = ["latency", "read", "forces_replacement", "rate_limit"]

  rate_limit {
    actions    = ["create", "update", "destroy"]
    split      = ["type", "action"]
    per_second = 5
    burst      = 50
    error      = "400 ThrottlingException"
  }

  rate_limit {
    actions    = ["read"]
    split      = ["type"]
    per_second = 20
    burst      = 100
    error      = "400 ThrottlingException"
  }
}

# The first wait lasts between one and two seconds.
simulate "provider.aws" {
  source = "hashicorp/aws-sdk-go-base aws_config.go; internal/conns/backoff_delayer.go"

  retry {
    attempts  = 25
    delay     = "2s"
    max_delay = "5m"
    jitter    = "half"
  }
}

# A change of tags alone is quick, however slow the other updates of a type are. So is one of the arguments that only say
# how to change or destroy the object later, which sends no request, or one that changes nothing.
simulate "provider.aws" {
  when = length(changes) > 0 && length(setsubtract(changes, [
    "allow_major_version_upgrade", "apply_immediately", "blue_green_update", "delete_automated_backups",
    "deletion_window_in_days", "final_snapshot_identifier", "final_snapshot_name", "force_delete",
    "force_delete_warm_pool", "force_destroy", "force_detach_policies", "recovery_window_in_days",
    "revoke_rules_on_delete", "skip_destroy", "skip_final_backup", "skip_final_snapshot", "tags", "tags_all",
    "wait_for_capacity_timeout", "wait_for_steady_state",
  ])) == 0
  update  = { median = "1s", p95 = "4s" }
  assumed = ["update"]
}

# The provider only forgets such an object.
simulate "provider.aws" {
  types             = ["aws_db_option_group", "aws_db_parameter_group"]
  when              = try(self.skip_destroy, false) == true
  destroy           = "100ms"
  locked_while_used = false
  source            = "internal/service/rds/option_group.go and parameter_group.go"
  assumed           = ["destroy"]
}
