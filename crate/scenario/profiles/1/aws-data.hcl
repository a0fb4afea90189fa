# What common aws data sources answer: examples of the right shape, for an account that does not exist.

simulate "data.aws_region" {
  assumed = ["values"]
  values = [for region in [try(self.region, self.name, provider.region, "us-east-1")] : {
    id       = region
    name     = region
    region   = region
    endpoint = "ec2.${region}.amazonaws.com"
  }][0]
}

simulate "data.aws_availability_zones" {
  assumed = ["values"]
  values = [for region in [try(self.region, provider.region, "us-east-1")] : {
    id = region
    names = tolist([
      for zone in ["a", "b", "c"] : "${region}${zone}" if !contains(try(self.exclude_names, []), "${region}${zone}")
    ])
    zone_ids = tolist([
      for index, zone in ["a", "b", "c"] : "${replace(region, "/-([a-z])[a-z]*-/", "$1")}-az${index + 1}"
      if !contains(try(self.exclude_names, []), "${region}${zone}")
    ])
    group_names = toset([region])
  }][0]
}

simulate "data.aws_partition" {
  assumed = ["values"]
  values = [for region in [try(provider.region, "us-east-1")] : {
    id                 = startswith(region, "cn-") ? "aws-cn" : startswith(region, "us-gov-") ? "aws-us-gov" : "aws"
    partition          = startswith(region, "cn-") ? "aws-cn" : startswith(region, "us-gov-") ? "aws-us-gov" : "aws"
    dns_suffix         = startswith(region, "cn-") ? "amazonaws.com.cn" : "amazonaws.com"
    reverse_dns_prefix = startswith(region, "cn-") ? "cn.com.amazonaws" : "com.amazonaws"
  }][0]
}

simulate "data.aws_caller_identity" {
  assumed = ["values"]
  values = {
    id         = "123456789012"
    account_id = "123456789012"
    arn        = "arn:aws:iam::123456789012:user/terraform"
    user_id    = "terraform"
  }
}

simulate "data.aws_iam_session_context" {
  assumed = ["values"]
  values  = { id = self.arn, issuer_arn = self.arn }
}

simulate "data.aws_service_principal" {
  assumed = ["values"]
  values  = { name = "${self.service_name}.amazonaws.com", suffix = "amazonaws.com" }
}

simulate "data.aws_default_tags" {
  assumed = ["values"]
  values  = { tags = tomap(try(provider.default_tags[0].tags, {})) }
}

simulate "data.aws_vpc_endpoint_service" {
  assumed = ["values"]
  values = {
    service_name = try(self.service_name, "com.amazonaws.${try(self.region, provider.region, "us-east-1")}.${self.service}")
  }
}

# Another query finds another image, which replaces the machines that use it.
simulate "data.aws_ami" {
  assumed = ["values"]
  values = [for id in ["ami-0${substr(sha1(jsonencode(self)), 0, 16)}"] : {
    id                  = id
    image_id            = id
    architecture        = "x86_64"
    root_device_name    = "/dev/xvda"
    root_device_type    = "ebs"
    virtualization_type = "hvm"
  }][0]
}

# Source documents come first, then the statements, then the overrides. Of those with one Sid, the last stays.
simulate "data.aws_iam_policy_document" {
  read    = "10ms"
  assumed = ["read", "values"]

  # The provider builds the document itself, with no request.
  rate_limit = null

  values = [for document in [for statements in [flatten([
    [for source in compact(try(self.source_policy_documents, [])) : try(jsondecode(source).Statement, [])],
    [for statement in try(self.statement, []) : { for key, value in {
      Sid         = try(coalesce(statement.sid), null)
      Effect      = try(statement.effect, "Allow")
      Action      = try(one(statement.actions), statement.actions, null)
      NotAction   = try(one(statement.not_actions), statement.not_actions, null)
      Resource    = try(one(statement.resources), statement.resources, null)
      NotResource = try(one(statement.not_resources), statement.not_resources, null)
      Principal = { for type, lists in { for it in try(statement.principals, []) : it.type => it.identifiers... } :
      type => try(one(flatten(lists)), flatten(lists)) }
      NotPrincipal = { for type, lists in { for it in try(statement.not_principals, []) : it.type => it.identifiers... } :
      type => try(one(flatten(lists)), flatten(lists)) }
      Condition = { for test, tests in { for it in try(statement.condition, []) : it.test => it... } :
      test => merge([for it in tests : { (it.variable) = try(one(it.values), it.values) }]...) }
    } : key => value if value != null && value != {} }],
    [for override in compact(try(self.override_policy_documents, [])) : try(jsondecode(override).Statement, [])],
    ])] : jsonencode({
    Version = try(self.version, "2012-10-17")
    Statement = [
      for index, statement in statements : statement
      if !contains([for later in slice(statements, index + 1, length(statements)) : try(later.Sid, "")], try(statement.Sid, "-"))
    ]
  })] : { json = document, minified_json = document }][0]
}
