# Unique names. The scope includes `region` because a resource can override the region of its provider. Queues, topics,
# state machines, ECS clusters, classic load balancers, alarms and event rules are missing because creating one again
# can succeed.

simulate "aws_security_group" {
  unique       = ["name", "vpc_id", "region"]
  unique_error = "InvalidGroup.Duplicate"
  source       = "AWS API reference, ec2 CreateSecurityGroup"
}

simulate "aws_security_group_rule" {
  unique = [
    "security_group_id", "type", "protocol", "from_port", "to_port", "cidr_blocks", "ipv6_cidr_blocks",
    "prefix_list_ids", "source_security_group_id", "self",
  ]
  unique_error = "InvalidPermission.Duplicate"
  source       = "internal/service/ec2/vpc_security_group_rule.go"
}

simulate "aws_vpc_security_group_ingress_rule" {
  unique = [
    "security_group_id", "ip_protocol", "from_port", "to_port", "cidr_ipv4", "cidr_ipv6", "prefix_list_id",
    "referenced_security_group_id",
  ]
  unique_error = "InvalidPermission.Duplicate"
  source       = "internal/service/ec2/vpc_security_group_rule.go"
}

simulate "aws_vpc_security_group_egress_rule" {
  unique = [
    "security_group_id", "ip_protocol", "from_port", "to_port", "cidr_ipv4", "cidr_ipv6", "prefix_list_id",
    "referenced_security_group_id",
  ]
  unique_error = "InvalidPermission.Duplicate"
  source       = "internal/service/ec2/vpc_security_group_rule.go"
}

simulate "aws_subnet" {
  when         = try(self.cidr_block, null) != null && try(self.cidr_block, "") != ""
  unique       = ["cidr_block", "vpc_id"]
  unique_error = "InvalidSubnet.Conflict"
  source       = "getmoto/moto moto/ec2/exceptions.py"
}

# Only the provider notices an identical route or rule of a network ACL, by looking before it creates one.
simulate "aws_route" {
  unique = [
    "route_table_id", "destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id",
  ]
  unique_unless_within = "1s"
  unique_unless_same = [
    "gateway_id", "nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "network_interface_id",
    "vpc_endpoint_id", "egress_only_gateway_id",
  ]
  unique_error = "RouteAlreadyExists"
  source       = "internal/service/ec2/errors.go; hashicorp/terraform-provider-aws#36326"
  assumed      = ["unique_unless_within"]
}

simulate "aws_network_acl_rule" {
  unique               = ["rule_number", "egress", "network_acl_id"]
  unique_unless_within = "1s"
  unique_unless_same   = ["rule_action", "protocol", "from_port", "to_port", "cidr_block", "ipv6_cidr_block"]
  unique_error         = "NetworkAclEntryAlreadyExists"
  source               = "internal/service/ec2/vpc_network_acl_rule.go; hashicorp/terraform-provider-aws#36326"
  assumed              = ["unique_unless_within"]
}

# A subnet or an attachment has one route table.
simulate "aws_route_table_association" {
  unique             = ["subnet_id", "region"]
  unique_unless_same = ["route_table_id"]
  unique_error       = "Resource.AlreadyAssociated"
  source             = "hashicorp/terraform-provider-aws#73, #38960"
  assumed            = ["unique_unless_same"]
}

simulate "aws_ec2_transit_gateway_route_table_association" {
  when         = try(self.replace_existing_association, false) != true
  unique       = ["transit_gateway_attachment_id", "region"]
  unique_error = "Resource.AlreadyAssociated"
  source       = "hashicorp/terraform-provider-aws#9924, #16452"
}

simulate "aws_ec2_transit_gateway_route" {
  unique       = ["destination_cidr_block", "transit_gateway_route_table_id"]
  unique_error = "RouteAlreadyExists"
  source       = "ministryofjustice/modernisation-platform#4810"
}

simulate "aws_key_pair" {
  unique       = ["key_name", "region"]
  unique_error = "InvalidKeyPair.Duplicate"
  source       = "AWS API reference, ec2 ImportKeyPair"
}

simulate "aws_launch_template" {
  unique       = ["name", "region"]
  unique_error = "InvalidLaunchTemplateName.AlreadyExistsException"
  source       = "getmoto/moto moto/ec2/exceptions.py"
}

simulate "aws_placement_group" {
  unique       = ["name", "region"]
  unique_error = "InvalidPlacementGroup.Duplicate"
  source       = "AWS API reference, ec2 CreatePlacementGroup"
}

# The API accepts an identical load balancer, target group or listener, and returns the one that exists. The provider
# looks for the first two before it creates one.
simulate "provider.aws" {
  types                = ["aws_lb", "aws_alb"]
  unique               = ["name", "region"]
  unique_unless_within = "1s"
  unique_unless_same   = ["load_balancer_type", "internal", "subnets", "security_groups"]
  unique_error         = "DuplicateLoadBalancerName"
  source               = "internal/service/elbv2/load_balancer.go; AWS API reference, elbv2 CreateLoadBalancer"
  assumed              = ["unique_unless_within"]
}

simulate "provider.aws" {
  types                = ["aws_lb_target_group", "aws_alb_target_group"]
  unique               = ["name", "region"]
  unique_unless_within = "1s"
  unique_unless_same   = ["target_type", "protocol", "port", "vpc_id"]
  unique_error         = "DuplicateTargetGroupName"
  source               = "internal/service/elbv2/target_group.go; AWS API reference, elbv2 CreateTargetGroup"
  assumed              = ["unique_unless_within"]
}

simulate "provider.aws" {
  types  = ["aws_lb_listener", "aws_alb_listener"]
  unique = ["port", "load_balancer_arn"]
  unique_unless_same = [
    "protocol", "certificate_arn", "default_action.type", "default_action.target_group_arn",
    "default_action.fixed_response.status_code", "default_action.redirect.status_code",
  ]
  unique_error = "DuplicateListener"
  source       = "AWS API reference, elbv2 CreateListener; hashicorp/terraform-provider-aws#35121"
}

# Without a priority, the provider picks a free one.
simulate "provider.aws" {
  types        = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
  when         = try(self.priority, null) != null
  unique       = ["priority", "listener_arn"]
  unique_error = "PriorityInUse"
  source       = "AWS API reference, elbv2 CreateRule"
}

simulate "aws_route53_record" {
  when         = try(self.allow_overwrite, false) != true
  unique       = ["name", "type", "set_identifier", "zone_id"]
  unique_error = "InvalidChangeBatch: the record exists already"
  source       = "internal/service/route53/record.go"
}

simulate "aws_ssm_parameter" {
  when         = try(self.overwrite, false) != true
  unique       = ["name", "region"]
  unique_error = "ParameterAlreadyExists"
  source       = "internal/service/ssm/parameter.go"
}

simulate "aws_s3_bucket" {
  group        = "S3 bucket"
  unique       = "bucket"
  unique_error = "BucketAlreadyOwnedByYou"
  source       = "internal/service/s3/bucket.go"
}

# In this region the API accepts the name of a bucket that you own, so the provider looks for one first.
simulate "aws_s3_bucket" {
  when                 = try(self.region, provider.region) == "us-east-1"
  group                = "S3 bucket"
  unique               = "bucket"
  unique_unless_within = "1s"
  unique_error         = "BucketAlreadyOwnedByYou"
  source               = "internal/service/s3/bucket.go; AWS API reference, s3 CreateBucket"
  assumed              = ["unique_unless_within"]
}

simulate "aws_lambda_function" {
  unique       = ["function_name", "region"]
  unique_error = "ResourceConflictException"
  unique_retry = "5m"
  source       = "AWS API reference, lambda CreateFunction; internal/service/lambda/function.go"
}

simulate "aws_ecs_service" {
  unique       = ["name", "cluster", "region"]
  unique_error = "InvalidParameterException"
  source       = "AWS API reference, ecs CreateService"
}

simulate "aws_db_instance" {
  group        = "RDS instance"
  unique       = ["identifier", "region"]
  unique_error = "DBInstanceAlreadyExists"
  source       = "AWS API reference, rds CreateDBInstance"
}

simulate "aws_rds_cluster_instance" {
  group        = "RDS instance"
  unique       = ["identifier", "region"]
  unique_error = "DBInstanceAlreadyExists"
  source       = "AWS API reference, rds CreateDBInstance"
}

simulate "aws_lb_trust_store" {
  unique       = ["name", "region"]
  unique_error = "DuplicateTrustStoreName"
  source       = "AWS API reference, elbv2 CreateTrustStore"
}

simulate "aws_autoscaling_group" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExists"
  source       = "AWS API reference, autoscaling CreateAutoScalingGroup"
}

simulate "aws_launch_configuration" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExists"
  source       = "AWS API reference, autoscaling CreateLaunchConfiguration"
}

simulate "aws_iam_role" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateRole"
}

simulate "aws_iam_user" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateUser"
}

simulate "aws_iam_group" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateGroup"
}

simulate "aws_iam_policy" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreatePolicy"
}

simulate "aws_iam_instance_profile" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateInstanceProfile"
}

simulate "aws_iam_openid_connect_provider" {
  unique       = "url"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateOpenIDConnectProvider"
}

simulate "aws_iam_saml_provider" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateSAMLProvider"
}

simulate "aws_iam_server_certificate" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam UploadServerCertificate"
}

simulate "aws_iam_user_login_profile" {
  unique       = "user"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, iam CreateLoginProfile"
}

simulate "aws_lambda_alias" {
  unique       = ["name", "function_name", "region"]
  unique_error = "ResourceConflictException"
  source       = "AWS API reference, lambda CreateAlias"
}

simulate "aws_lambda_permission" {
  unique       = ["statement_id", "function_name", "qualifier", "region"]
  unique_error = "ResourceConflictException"
  unique_retry = "5m"
  source       = "AWS API reference, lambda AddPermission; internal/service/lambda/permission.go"
}

simulate "aws_lambda_function_url" {
  unique       = ["function_name", "qualifier", "region"]
  unique_error = "ResourceConflictException"
  source       = "AWS API reference, lambda CreateFunctionUrlConfig"
}

simulate "aws_cloudwatch_log_group" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, logs CreateLogGroup"
}

simulate "aws_cloudwatch_log_stream" {
  unique       = ["name", "log_group_name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, logs CreateLogStream"
}

simulate "aws_cloudwatch_event_bus" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, events CreateEventBus"
}

simulate "aws_cloudwatch_event_archive" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, events CreateArchive"
}

simulate "aws_cloudwatch_event_connection" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, events CreateConnection"
}

simulate "aws_cloudwatch_event_api_destination" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, events CreateApiDestination"
}

simulate "aws_scheduler_schedule" {
  unique       = ["name", "group_name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, scheduler CreateSchedule"
}

simulate "aws_scheduler_schedule_group" {
  unique       = ["name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, scheduler CreateScheduleGroup"
}

simulate "aws_pipes_pipe" {
  unique       = ["name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, pipes CreatePipe"
}

simulate "aws_dynamodb_table" {
  unique       = ["name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, dynamodb CreateTable"
}

simulate "aws_rds_cluster" {
  unique       = ["cluster_identifier", "region"]
  unique_error = "DBClusterAlreadyExistsFault"
  source       = "AWS API reference, rds CreateDBCluster"
}

simulate "aws_rds_global_cluster" {
  unique       = ["global_cluster_identifier", "region"]
  unique_error = "GlobalClusterAlreadyExistsFault"
  source       = "AWS API reference, rds CreateGlobalCluster"
}

simulate "aws_rds_cluster_parameter_group" {
  unique       = ["name", "region"]
  unique_error = "DBParameterGroupAlreadyExists"
  source       = "AWS API reference, rds CreateDBClusterParameterGroup"
}

simulate "aws_db_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "DBSubnetGroupAlreadyExists"
  source       = "AWS API reference, rds CreateDBSubnetGroup"
}

simulate "aws_db_parameter_group" {
  unique       = ["name", "region"]
  unique_error = "DBParameterGroupAlreadyExists"
  source       = "AWS API reference, rds CreateDBParameterGroup"
}

simulate "aws_db_option_group" {
  unique       = ["name", "region"]
  unique_error = "OptionGroupAlreadyExistsFault"
  source       = "AWS API reference, rds CreateOptionGroup"
}

simulate "aws_db_proxy" {
  unique       = ["name", "region"]
  unique_error = "DBProxyAlreadyExistsFault"
  source       = "AWS API reference, rds CreateDBProxy"
}

simulate "aws_db_event_subscription" {
  unique       = ["name", "region"]
  unique_error = "SubscriptionAlreadyExist"
  source       = "AWS API reference, rds CreateEventSubscription"
}

simulate "aws_docdb_cluster" {
  unique       = ["cluster_identifier", "region"]
  unique_error = "DBClusterAlreadyExistsFault"
  source       = "AWS API reference, docdb CreateDBCluster"
}

simulate "aws_docdb_cluster_instance" {
  unique       = ["identifier", "region"]
  unique_error = "DBInstanceAlreadyExists"
  source       = "AWS API reference, docdb CreateDBInstance"
}

simulate "aws_docdb_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "DBSubnetGroupAlreadyExists"
  source       = "AWS API reference, docdb CreateDBSubnetGroup"
}

simulate "aws_docdb_cluster_parameter_group" {
  unique       = ["name", "region"]
  unique_error = "DBParameterGroupAlreadyExists"
  source       = "AWS API reference, docdb CreateDBClusterParameterGroup"
}

simulate "aws_neptune_cluster" {
  unique       = ["cluster_identifier", "region"]
  unique_error = "DBClusterAlreadyExistsFault"
  source       = "AWS API reference, neptune CreateDBCluster"
}

simulate "aws_neptune_cluster_instance" {
  unique       = ["identifier", "region"]
  unique_error = "DBInstanceAlreadyExists"
  source       = "AWS API reference, neptune CreateDBInstance"
}

simulate "aws_neptune_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "DBSubnetGroupAlreadyExists"
  source       = "AWS API reference, neptune CreateDBSubnetGroup"
}

simulate "aws_elasticache_cluster" {
  unique       = ["cluster_id", "region"]
  unique_error = "CacheClusterAlreadyExists"
  source       = "AWS API reference, elasticache CreateCacheCluster"
}

simulate "aws_elasticache_replication_group" {
  unique       = ["replication_group_id", "region"]
  unique_error = "ReplicationGroupAlreadyExists"
  source       = "AWS API reference, elasticache CreateReplicationGroup"
}

simulate "aws_elasticache_serverless_cache" {
  unique       = ["name", "region"]
  unique_error = "ServerlessCacheAlreadyExistsFault"
  source       = "AWS API reference, elasticache CreateServerlessCache"
}

simulate "aws_elasticache_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "CacheSubnetGroupAlreadyExists"
  source       = "AWS API reference, elasticache CreateCacheSubnetGroup"
}

simulate "aws_elasticache_parameter_group" {
  unique       = ["name", "region"]
  unique_error = "CacheParameterGroupAlreadyExists"
  source       = "AWS API reference, elasticache CreateCacheParameterGroup"
}

simulate "aws_elasticache_user" {
  unique       = ["user_id", "region"]
  unique_error = "UserAlreadyExists"
  source       = "AWS API reference, elasticache CreateUser"
}

simulate "aws_elasticache_user_group" {
  unique       = ["user_group_id", "region"]
  unique_error = "UserGroupAlreadyExists"
  source       = "AWS API reference, elasticache CreateUserGroup"
}

simulate "aws_memorydb_cluster" {
  unique       = ["name", "region"]
  unique_error = "ClusterAlreadyExistsFault"
  source       = "AWS API reference, memorydb CreateCluster"
}

simulate "aws_memorydb_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "SubnetGroupAlreadyExistsFault"
  source       = "AWS API reference, memorydb CreateSubnetGroup"
}

simulate "aws_redshift_cluster" {
  unique       = ["cluster_identifier", "region"]
  unique_error = "ClusterAlreadyExists"
  source       = "AWS API reference, redshift CreateCluster"
}

simulate "aws_redshift_subnet_group" {
  unique       = ["name", "region"]
  unique_error = "ClusterSubnetGroupAlreadyExists"
  source       = "AWS API reference, redshift CreateClusterSubnetGroup"
}

simulate "aws_redshift_parameter_group" {
  unique       = ["name", "region"]
  unique_error = "ClusterParameterGroupAlreadyExists"
  source       = "AWS API reference, redshift CreateClusterParameterGroup"
}

simulate "provider.aws" {
  types        = ["aws_elasticsearch_domain", "aws_opensearch_domain"]
  unique       = ["domain_name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, opensearch CreateDomain"
}

simulate "aws_ecr_repository" {
  unique       = ["name", "region"]
  unique_error = "RepositoryAlreadyExistsException"
  source       = "AWS API reference, ecr CreateRepository"
}

simulate "aws_eks_cluster" {
  unique       = ["name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, eks CreateCluster"
}

simulate "aws_eks_node_group" {
  unique       = ["node_group_name", "cluster_name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, eks CreateNodegroup"
}

simulate "aws_eks_addon" {
  unique       = ["addon_name", "cluster_name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, eks CreateAddon"
}

simulate "aws_eks_access_entry" {
  unique       = ["principal_arn", "cluster_name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, eks CreateAccessEntry"
}

simulate "aws_eks_pod_identity_association" {
  unique       = ["service_account", "namespace", "cluster_name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, eks CreatePodIdentityAssociation"
}

simulate "aws_efs_file_system" {
  unique       = ["creation_token", "region"]
  unique_error = "FileSystemAlreadyExists"
  source       = "AWS API reference, efs CreateFileSystem"
}

simulate "aws_efs_mount_target" {
  unique       = ["subnet_id", "file_system_id", "region"]
  unique_error = "MountTargetConflict"
  source       = "AWS API reference, efs CreateMountTarget"
}

simulate "aws_kms_alias" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, kms CreateAlias"
}

simulate "aws_ssm_document" {
  unique       = ["name", "region"]
  unique_error = "DocumentAlreadyExists"
  source       = "AWS API reference, ssm CreateDocument"
}

simulate "aws_secretsmanager_secret" {
  group        = "secret"
  unique       = ["name", "region"]
  unique_error = "ResourceExistsException"
  source       = "AWS API reference, secretsmanager CreateSecret"
}

# A destroyed secret keeps its name until its recovery window is over.
simulate "aws_secretsmanager_secret" {
  when                 = try(self.recovery_window_in_days, 0) != 0
  group                = "secret"
  unique               = ["name", "region"]
  unique_after_destroy = true
  unique_error         = "ResourceExistsException, or InvalidRequestException during the recovery window"
  source               = "scribd/terraform-aws-datadog#12; hashicorp/terraform-provider-aws#4467"
}

simulate "aws_kinesis_stream" {
  unique       = ["name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, kinesis CreateStream"
}

simulate "aws_kinesis_stream_consumer" {
  unique       = ["name", "stream_arn", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, kinesis RegisterStreamConsumer"
}

simulate "aws_kinesis_firehose_delivery_stream" {
  unique       = ["name", "region"]
  unique_error = "ResourceInUseException"
  source       = "AWS API reference, firehose CreateDeliveryStream"
}

simulate "aws_msk_cluster" {
  unique       = ["cluster_name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, kafka CreateCluster"
}

simulate "aws_msk_configuration" {
  unique       = ["name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, kafka CreateConfiguration"
}

simulate "aws_mq_broker" {
  unique       = ["broker_name", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, mq CreateBroker"
}

simulate "aws_glue_catalog_database" {
  unique       = ["name", "catalog_id", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, glue CreateDatabase"
}

simulate "aws_glue_catalog_table" {
  unique       = ["name", "database_name", "catalog_id", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, glue CreateTable"
}

simulate "aws_glue_connection" {
  unique       = ["name", "catalog_id", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, glue CreateConnection"
}

simulate "aws_glue_crawler" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, glue CreateCrawler"
}

simulate "aws_glue_workflow" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, glue CreateWorkflow"
}

simulate "aws_api_gateway_resource" {
  unique       = ["path_part", "parent_id", "rest_api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigateway CreateResource"
}

simulate "aws_api_gateway_method" {
  unique       = ["http_method", "resource_id", "rest_api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigateway PutMethod"
}

simulate "aws_api_gateway_stage" {
  unique       = ["stage_name", "rest_api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigateway CreateStage"
}

simulate "aws_api_gateway_model" {
  unique       = ["name", "rest_api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigateway CreateModel"
}

simulate "aws_apigatewayv2_route" {
  unique       = ["route_key", "api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigatewayv2 CreateRoute"
}

simulate "aws_apigatewayv2_stage" {
  unique       = ["name", "api_id", "region"]
  unique_error = "ConflictException"
  source       = "AWS API reference, apigatewayv2 CreateStage"
}

# Only the first of several aliases is compared.
simulate "aws_cloudfront_distribution" {
  unique       = "aliases.0"
  unique_error = "CNAMEAlreadyExists"
  source       = "mdn/infra#44; klaemo/s3-website#25"
}

simulate "aws_cloudfront_cache_policy" {
  unique       = "name"
  unique_error = "CachePolicyAlreadyExists"
  source       = "AWS API reference, cloudfront CreateCachePolicy"
}

simulate "aws_cloudfront_origin_request_policy" {
  unique       = "name"
  unique_error = "OriginRequestPolicyAlreadyExists"
  source       = "AWS API reference, cloudfront CreateOriginRequestPolicy"
}

simulate "aws_cloudfront_response_headers_policy" {
  unique       = "name"
  unique_error = "ResponseHeadersPolicyAlreadyExists"
  source       = "AWS API reference, cloudfront CreateResponseHeadersPolicy"
}

simulate "aws_cloudfront_origin_access_control" {
  unique       = "name"
  unique_error = "OriginAccessControlAlreadyExists"
  source       = "AWS API reference, cloudfront CreateOriginAccessControl"
}

simulate "aws_cloudfront_function" {
  unique       = "name"
  unique_error = "FunctionAlreadyExists"
  source       = "AWS API reference, cloudfront CreateFunction"
}

simulate "aws_cloudfront_key_group" {
  unique       = "name"
  unique_error = "KeyGroupAlreadyExists"
  source       = "AWS API reference, cloudfront CreateKeyGroup"
}

simulate "aws_cloudfront_key_value_store" {
  unique       = "name"
  unique_error = "EntityAlreadyExists"
  source       = "AWS API reference, cloudfront CreateKeyValueStore"
}

simulate "aws_wafv2_web_acl" {
  unique       = ["name", "scope", "region"]
  unique_error = "WAFDuplicateItemException"
  source       = "AWS API reference, wafv2 CreateWebACL"
}

simulate "aws_wafv2_ip_set" {
  unique       = ["name", "scope", "region"]
  unique_error = "WAFDuplicateItemException"
  source       = "AWS API reference, wafv2 CreateIPSet"
}

simulate "aws_wafv2_rule_group" {
  unique       = ["name", "scope", "region"]
  unique_error = "WAFDuplicateItemException"
  source       = "AWS API reference, wafv2 CreateRuleGroup"
}

simulate "aws_wafv2_regex_pattern_set" {
  unique       = ["name", "scope", "region"]
  unique_error = "WAFDuplicateItemException"
  source       = "AWS API reference, wafv2 CreateRegexPatternSet"
}

simulate "aws_cloudtrail" {
  unique       = ["name", "region"]
  unique_error = "TrailAlreadyExistsException"
  source       = "AWS API reference, cloudtrail CreateTrail"
}

simulate "aws_cloudformation_stack" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, cloudformation CreateStack"
}

simulate "aws_codebuild_project" {
  unique       = ["name", "region"]
  unique_error = "ResourceAlreadyExistsException"
  source       = "AWS API reference, codebuild CreateProject"
}

simulate "aws_codecommit_repository" {
  unique       = ["repository_name", "region"]
  unique_error = "RepositoryNameExistsException"
  source       = "AWS API reference, codecommit CreateRepository"
}

simulate "aws_codedeploy_app" {
  unique       = ["name", "region"]
  unique_error = "ApplicationAlreadyExistsException"
  source       = "AWS API reference, codedeploy CreateApplication"
}

simulate "aws_codedeploy_deployment_group" {
  unique       = ["deployment_group_name", "app_name", "region"]
  unique_error = "DeploymentGroupAlreadyExistsException"
  source       = "AWS API reference, codedeploy CreateDeploymentGroup"
}

simulate "aws_codepipeline" {
  unique       = ["name", "region"]
  unique_error = "PipelineNameInUseException"
  source       = "AWS API reference, codepipeline CreatePipeline"
}

simulate "aws_backup_vault" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, backup CreateBackupVault"
}

simulate "aws_cognito_user_group" {
  unique       = ["name", "user_pool_id", "region"]
  unique_error = "GroupExistsException"
  source       = "AWS API reference, cognito-idp CreateGroup"
}

simulate "aws_cognito_identity_provider" {
  unique       = ["provider_name", "user_pool_id", "region"]
  unique_error = "DuplicateProviderException"
  source       = "AWS API reference, cognito-idp CreateIdentityProvider"
}

simulate "aws_service_discovery_http_namespace" {
  unique       = ["name", "region"]
  unique_error = "NamespaceAlreadyExists"
  source       = "AWS API reference, servicediscovery CreateHttpNamespace"
}

simulate "aws_organizations_policy" {
  unique       = ["name", "type"]
  unique_error = "DuplicatePolicyException"
  source       = "AWS API reference, organizations CreatePolicy"
}

simulate "aws_organizations_organizational_unit" {
  unique       = ["name", "parent_id"]
  unique_error = "DuplicateOrganizationalUnitException"
  source       = "AWS API reference, organizations CreateOrganizationalUnit"
}

simulate "aws_organizations_policy_attachment" {
  unique       = ["policy_id", "target_id"]
  unique_error = "DuplicatePolicyAttachmentException"
  source       = "AWS API reference, organizations AttachPolicy"
}

simulate "aws_ses_configuration_set" {
  unique       = ["name", "region"]
  unique_error = "ConfigurationSetAlreadyExists"
  source       = "AWS API reference, ses CreateConfigurationSet"
}

simulate "aws_ses_template" {
  unique       = ["name", "region"]
  unique_error = "AlreadyExists"
  source       = "AWS API reference, ses CreateTemplate"
}

simulate "aws_sesv2_email_identity" {
  unique       = ["email_identity", "region"]
  unique_error = "AlreadyExistsException"
  source       = "AWS API reference, sesv2 CreateEmailIdentity"
}

simulate "aws_budgets_budget" {
  unique       = ["name", "account_id"]
  unique_error = "DuplicateRecordException"
  source       = "AWS API reference, budgets CreateBudget"
}
