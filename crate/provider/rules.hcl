# What probing cannot find out about a provider. docs/catalog.md describes the settings.
#
# A rule names types and then fields, each separated by spaces. A source that is a path is a file in the provider's
# repository, and one that starts with "aws-" is a recording in tests/conformance/providers.

# ---- AWS ----

rule "aws_*" "tags_all" {
  source = "internal/provider/sdkv2/tags_interceptor.go"
  merges = { arguments = ["tags"], provider = ["default_tags", "tags"] }
}

rule "aws_acm_certificate" "domain_validation_options" {
  source = "aws-certificate-domains-known"
  planned = try(self.validation_method, "") != "DNS" ? null : [
    for name in setunion([self.domain_name], try(self.subject_alternative_names, [])) : { domain_name = name }
  ]
}

# The provider adds the domain itself, so a real state has it although the configuration does not.
rule "aws_acm_certificate" "subject_alternative_names" {
  source = "aws-certificate-tagged"
  effect = setunion(old == null ? [] : old, [self.domain_name]) == setunion(new, [self.domain_name]) ? "none" : null
}

rule "aws_ecs_task_definition" "container_definitions" {
  source = "aws-task-definition-variables-reordered"
  same   = ["containers"]
}

# The provider asks the API which version the template resolves to, and replaces the instance if that is another.
rule "aws_instance aws_spot_instance_request" "launch_template.version" {
  source = "website/docs/r/instance.html.markdown"
  change = "replace"
}

# The provider tells local indexes apart by name only.
rule "aws_dynamodb_table" "local_secondary_index.range_key" {
  source = "The provider's own plans of such changes"
  change = "none"
}

# The provider overlooks the batch size that AWS chooses for the kind of source.
rule "aws_lambda_event_source_mapping" "batch_size" {
  source = "aws-function-permission"
  effect = new == null && old == (strcontains(coalesce(stored.event_source_arn, "none"), ":sqs:") ? 10 : 100) ? "none" : null
}

rule "aws_network_acl aws_default_network_acl" "ingress.protocol egress.protocol" {
  source = "aws-endpoint-and-acl"
  same   = ["protocol"]
}

# A rule is replaced when its source becomes another kind of source.
rule "aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule" "cidr_ipv6 prefix_list_id referenced_security_group_id" {
  source = "aws-endpoint-and-acl"
  set    = "replace"
  unset  = "replace"
}

# Storage that has grown by itself is left alone.
rule "aws_db_instance" "allocated_storage" {
  source = "The provider's own plans of such changes"
  effect = new < old && old <= self.max_allocated_storage ? "none" : null
}

rule "aws_lb aws_alb" "subnets" {
  source = "The provider's own plans of such changes"
  effect = self.load_balancer_type == "network" && length(setsubtract(old, new)) > 0 ? "replace" : null
}

# A network load balancer that was created without security groups cannot get any, and one with some cannot lose all.
rule "aws_lb aws_alb" "security_groups" {
  source = "The provider's own plans of such changes"
  effect = self.load_balancer_type == "network" && (try(length(old), 0) == 0) != (length(new) == 0) ? "replace" : null
}

rule "aws_elb" "subnets" {
  source = "The provider's own plans of such changes"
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

rule "azurerm_application_gateway" "sku.tier" {
  source = "The provider's own plans of such changes"
  change = "update"
}

rule "azurerm_iothub" "endpoint.connection_string" {
  source = "website/docs/r/iothub.html.markdown"
  change = "update"
}

rule "azurerm_private_endpoint" "private_service_connection.is_manual_connection" {
  source = "The provider's own plans of such changes"
  change = "replace"
}

rule "azurerm_windows_web_app" "storage_account.type" {
  source = "The provider's own plans of such changes"
  change = "update"
}

rule "azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set azurerm_orchestrated_virtual_machine_scale_set" "zones" {
  source = "The provider's own plans of such changes"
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
  source = "The provider's own plans of such changes"
  effect = (
    tonumber(split("/", new)[1]) <= tonumber(split("/", old)[1])
    && cidrhost(new, 0) == cidrhost("${cidrhost(old, 0)}/${split("/", new)[1]}", 0)
  ) ? "update" : "replace"
}

rule "google_spanner_database" "ddl" {
  source = "The provider's own plans of such changes"
  effect = slice(new, 0, length(old)) == old ? "update" : null
}

# A real state has the image itself where the configuration names its family.
rule "google_compute_instance" "boot_disk.initialize_params.image" {
  source = "The provider's own plans of such changes"
  effect = strcontains(old, "/global/images/") && startswith(basename(old), trimsuffix(basename(new), "-lts")) ? "none" : null
}

rule "google_compute_disk" "image" {
  source = "The provider's own plans of such changes"
  effect = strcontains(old, "/global/images/") && startswith(basename(old), trimsuffix(basename(new), "-lts")) ? "none" : null
}

# ---- Helm and Kubernetes ----

rule "helm_release" "version" {
  source = "docs/resources/release.md"
  change = "update"
}

rule "kubernetes_manifest" "manifest" {
  source = "manifest/provider/plan.go"
  effect = length(distinct([
    for object in [old, new] : jsonencode([object.apiVersion, object.kind, object.metadata.name, try(object.metadata.namespace, null)])
  ])) == 1 ? "update" : "replace"
}
