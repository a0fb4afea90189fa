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
}

simulate "aws_subnet" {
  create          = ["1s", "1s", "4s", "4s", "11s", "11s", "11s", "11s", "13s"]
  destroy         = ["1s", "1s", "1s", "2s"]
  create_timeout  = "10m"
  destroy_timeout = "20m"
  unique          = ["cidr_block", "vpc_id"]
}

simulate "aws_internet_gateway" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s", "11s"]
  destroy            = ["1s", "17s", "19s", "22s", "25s"]
}

simulate "aws_nat_gateway" {
  create          = ["83s", "85s", "88s", "93s", "94s", "97s", "98s", "100s", "106s", "107s", "108s", "111s", "112s", "137s"]
  destroy         = ["37s", "50s", "52s", "56s", "60s", "79s", "80s"]
  create_timeout  = "10m"
  destroy_timeout = "30m"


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
}

simulate "aws_route" {
  create  = ["1s", "1s", "1s", "2s", "2s", "4s"]
}

simulate "aws_route_table" {
  create = ["500ms", "1s", "1s", "1s", "1s", "2s", "2s", "3s", "3s", "5s"]
}

simulate "aws_route_table_association" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s", "5s"]
}

simulate "aws_vpc_endpoint" {
  create             = "45s"
  destroy            = "1m"
  assumed            = ["create", "destroy"]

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
}

simulate "aws_security_group_rule" {
  create             = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "3s", "10s"]
  destroy            = ["500ms", "1s"]
  create_timeout     = "5m"
  locks_on           = "security_group_id"
}

# Machines and load balancers

simulate "aws_instance" {
  create          = ["12s", "17s", "19s", "22s", "35s", "36s", "36s"]
  destroy         = ["20s", "20s", "29s", "30s", "31s", "35s"]
  create_timeout  = "10m"
  destroy_timeout = "20m"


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
  assumed            = ["create", "destroy"]
}

simulate "aws_volume_attachment" {
  create             = "20s"
  destroy            = "10s"
  assumed            = ["create", "destroy"]
}

simulate "aws_autoscaling_group" {
  create             = ["15s", "41s", "43s", "44s", "46s", "46s", "47s", "47s"]
  destroy            = ["89s", "92s", "93s", "101s", "118s", "141s", "151s"]
}

simulate "aws_lb" {
  create             = ["126s", "139s", "142s", "157s", "157s", "172s", "172s", "192s", "192s"]
  destroy            = ["3s", "3s"]
  create_timeout     = "10m"
  destroy_timeout    = "10m"
  unique             = "name"
}

simulate "aws_lb_target_group" {
  create = ["1s", "1s", "1s", "1s", "2s", "5s", "16s"]
  unique = "name"
}

simulate "aws_eks_cluster" {
  create          = ["402s", "447s", "503s", "546s", "562s", "612s", "652s", "663s"]
  destroy         = ["84s", "146s", "151s", "204s", "209s"]
  create_timeout  = "30m"
  update_timeout  = "60m"
  destroy_timeout = "15m"
  unique          = "name"
}

simulate "aws_eks_node_group" {
  create          = ["88s", "89s", "108s", "119s", "129s", "130s", "134s", "149s", "1979s"]
  destroy         = ["501s"]
  create_timeout  = "60m"
  destroy_timeout = "60m"
  unique          = ["node_group_name", "cluster_name"]
}

simulate "aws_lambda_function" {
  create             = ["9s", "10s", "11s", "14s", "16s", "17s", "25s", "229s"]
  create_timeout     = "10m"
  destroy_timeout    = "10m"
  unique             = "function_name"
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
}

simulate "aws_dynamodb_table" {
  create             = "8s"
  destroy            = "4s"
  assumed            = ["create", "destroy"]
}

simulate "aws_s3_bucket" {
  create             = ["500ms", "1s", "1s", "2s", "3s", "4s", "20s"]
  unique             = "bucket"
}

simulate "aws_sqs_queue" {
  create = ["1s", "1s", "26s"]
}

simulate "aws_iam_*" {
  assumed            = ["rate_limit"]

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
}

simulate "aws_iam_role_policy_attachment" {
  create             = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s"]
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
  assumed            = ["destroy"]
}

simulate "aws_cloudfront_distribution" {
  create  = ["43s", "151s", "167s", "184s", "215s", "223s", "372s", "473s", "1422s"]
  update  = "3m"
  destroy = ["443s"]
  assumed = ["update"]
}
