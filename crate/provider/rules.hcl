# What probing cannot find out about a provider. docs/catalog.md describes the settings.
#
# A rule names types and then fields, each separated by spaces. Its source is a file in the provider's repository, at
# the version of the catalog, unless it says otherwise.

# ---- AWS ----

rule "aws_*" "tags_all" {
  source = "internal/provider/sdkv2/tags_interceptor.go"
  merges = { arguments = ["tags"], provider = ["default_tags", "tags"] }
}

rule "aws_acm_certificate" "domain_validation_options" {
  source = "internal/service/acm/certificate.go"
  planned = try(self.validation_method, "") != "DNS" ? null : [
    for name in setunion([self.domain_name], try(self.subject_alternative_names, [])) : { domain_name = name }
  ]
}

# The provider adds the domain itself, so a real state has it although the configuration does not.
rule "aws_acm_certificate" "subject_alternative_names" {
  source = "internal/service/acm/certificate.go"
  effect = setunion(old == null ? [] : old, [self.domain_name]) == setunion(new, [self.domain_name]) ? "none" : null
}

rule "aws_ecs_task_definition" "container_definitions" {
  source = "internal/service/ecs/container_definitions.go"
  same   = ["containers"]
}

# The provider asks the API which version the template resolves to, and replaces the instance if that is another.
rule "aws_instance aws_spot_instance_request" "launch_template.version" {
  source = "internal/service/ec2/ec2_instance.go"
  change = "replace"
}

rule "aws_dynamodb_table" "local_secondary_index.range_key" {
  source = "internal/service/dynamodb/table.go"
  change = "replace"
}

rule "aws_lb aws_alb" "subnets" {
  source = "internal/service/elbv2/load_balancer.go"
  effect = self.load_balancer_type == "network" && length(setsubtract(old, new)) > 0 && length(new) < length(old) ? "replace" : null
}

# A network load balancer that was created without security groups cannot get any, and one with some cannot lose all.
rule "aws_lb aws_alb" "security_groups" {
  source = "internal/service/elbv2/load_balancer.go"
  effect = self.load_balancer_type == "network" && (try(length(old), 0) == 0) != (length(new) == 0) ? "replace" : null
}

rule "aws_elb" "subnets" {
  source = "internal/service/elb/load_balancer.go"
  effect = length(setintersection(old, new)) > 0 ? "update" : null
}

rule "aws_vpc" "enable_dns_hostnames enable_network_address_usage_metrics" {
  source = "website/docs/r/vpc.html.markdown"
  chosen = false
}

rule "aws_instance" "monitoring disable_api_termination disable_api_stop root_block_device.encrypted" {
  source = "The defaults of RunInstances in the EC2 API Reference"
  chosen = false
}

rule "aws_instance" "tenancy" {
  source = "The defaults of RunInstances in the EC2 API Reference"
  chosen = "default"
}

rule "aws_launch_template" "latest_version default_version" {
  source = "The description of CreateLaunchTemplate in the EC2 API Reference"
  chosen = 1
}

rule "aws_ssm_parameter" "version" {
  source = "The description of PutParameter in the Systems Manager API Reference"
  chosen = 1
}

rule "aws_ebs_volume" "encrypted" {
  source = "The defaults of CreateVolume in the EC2 API Reference"
  chosen = false
}

rule "aws_ebs_volume" "type" {
  source = "The defaults of CreateVolume in the EC2 API Reference"
  chosen = "gp2"
}

rule "aws_ssm_parameter" "tier" {
  source = "website/docs/r/ssm_parameter.html.markdown"
  chosen = "Standard"
}

rule "aws_ssm_parameter" "data_type" {
  source = "The defaults of PutParameter in the Systems Manager API Reference"
  chosen = "text"
}

rule "aws_lambda_function" "architectures" {
  source = "website/docs/r/lambda_function.html.markdown"
  chosen = ["x86_64"]
}

rule "aws_db_instance" "multi_az" {
  source = "The defaults of CreateDBInstance in the RDS API Reference"
  chosen = false
}

rule "aws_lb aws_alb" "internal" {
  source = "website/docs/r/lb.html.markdown"
  chosen = false
}

rule "aws_cloudwatch_log_group" "log_group_class" {
  source = "The defaults of CreateLogGroup in the CloudWatch Logs API Reference"
  chosen = "STANDARD"
}

# ---- Azure ----

rule "azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set azurerm_orchestrated_virtual_machine_scale_set" "zones" {
  source = "website/docs/r/linux_virtual_machine_scale_set.html.markdown"
  effect = length(setsubtract(old, new)) == 0 ? "update" : null
}

# ---- Google ----

rule "google_*" "terraform_labels" {
  source = "google/tpgresource/labels.go"
  merges = {
    arguments = ["labels", "resource_labels"]
    provider  = ["default_labels"]
    ignores   = "goog-terraform-provisioned"
  }
}

rule "google_*" "project" {
  source               = "website/docs/guides/provider_reference.html.markdown"
  chosen_from_provider = "project"
}

rule "google_*" "region" {
  source               = "website/docs/guides/provider_reference.html.markdown"
  chosen_from_provider = "region"
}

rule "google_compute_*" "zone" {
  source               = "website/docs/guides/provider_reference.html.markdown"
  chosen_from_provider = "zone"
}

# A range can grow in place, as long as the new one contains the old.
rule "google_compute_subnetwork" "ip_cidr_range" {
  source = "google/services/compute/resource_compute_subnetwork.go"
  effect = (
    tonumber(split("/", new)[1]) <= tonumber(split("/", old)[1])
    && cidrhost(new, 0) == cidrhost("${cidrhost(old, 0)}/${split("/", new)[1]}", 0)
  ) ? "update" : "replace"
}

rule "google_spanner_database" "ddl" {
  source = "google/services/spanner/resource_spanner_database.go"
  effect = slice(new, 0, length(old)) == old ? "update" : null
}

# A real state has the image itself where the configuration names its family.
rule "google_compute_instance" "boot_disk.initialize_params.image" {
  source = "google/services/compute/resource_compute_disk.go"
  effect = strcontains(old, "/global/images/") && startswith(basename(old), trimsuffix(basename(new), "-lts")) ? "none" : null
}

rule "google_compute_disk" "image" {
  source = "google/services/compute/resource_compute_disk.go"
  effect = strcontains(old, "/global/images/") && startswith(basename(old), trimsuffix(basename(new), "-lts")) ? "none" : null
}

# ---- Helm and Kubernetes ----

rule "helm_release" "version" {
  source = "helm/resource_helm_release.go"
  change = "update"
}

rule "kubernetes_manifest" "manifest" {
  source = "manifest/provider/plan.go"
  effect = length(distinct([
    for object in [old, new] : jsonencode([object.kind, object.metadata.name, try(object.metadata.namespace, null)])
  ])) == 1 ? "update" : "replace"
}
