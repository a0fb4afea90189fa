# A test writes this file from ../samples.tsv, which has the source of each time.

simulate "aws_acm_certificate" {
  create  = ["500ms", "1s", "1s", "2s", "5s", "5s", "7s", "11s"]
  destroy = ["500ms"]
}

simulate "aws_acm_certificate_validation" {
  create  = ["500ms", "500ms", "18s"]
  destroy = ["500ms"]
}

simulate "aws_api_gateway_authorizer" {
  create = ["500ms", "1s"]
}

simulate "aws_api_gateway_deployment" {
  create = ["500ms", "1s"]
}

simulate "aws_api_gateway_integration" {
  create  = ["500ms", "500ms", "1s"]
  destroy = ["500ms"]
}

simulate "aws_api_gateway_integration_response" {
  create  = ["500ms", "1s"]
  destroy = ["1s"]
}

simulate "aws_api_gateway_method" {
  create  = ["500ms", "500ms"]
  destroy = ["500ms"]
}

simulate "aws_api_gateway_method_response" {
  create  = ["500ms"]
  destroy = ["500ms"]
}

simulate "aws_api_gateway_resource" {
  create  = ["500ms", "1s"]
  destroy = ["500ms"]
}

simulate "aws_api_gateway_rest_api" {
  create  = ["1s", "1s"]
  destroy = ["500ms", "1s"]
}

simulate "aws_api_gateway_stage" {
  create = ["500ms", "500ms"]
}

simulate "aws_apigatewayv2_api" {
  create = ["1s", "1s", "2s"]
}

simulate "aws_apigatewayv2_integration" {
  create = ["500ms"]
}

simulate "aws_apigatewayv2_route" {
  create = ["1s"]
}

simulate "aws_apigatewayv2_stage" {
  create = ["1s", "2s", "5s"]
}

simulate "aws_appautoscaling_policy" {
  create = ["1s"]
}

simulate "aws_appautoscaling_target" {
  create = ["1s"]
}

simulate "aws_apprunner_service" {
  create = ["4m26s"]
}

simulate "aws_autoscaling_attachment" {
  create  = ["1s"]
  destroy = ["500ms", "1s"]
}

simulate "aws_autoscaling_group" {
  create  = ["15s", "15s", "17s", "27s", "28s", "29s", "38s", "45s", "49s"]
  destroy = ["1m30s", "1m31s", "1m41s", "1m45s", "1m54s", "2m5s", "2m26s", "2m39s"]
  update  = ["27s"]
}

simulate "aws_autoscaling_policy" {
  create  = ["1s", "1s"]
  destroy = ["500ms"]
}

simulate "aws_cloudfront_distribution" {
  create  = ["3m15s", "3m55s", "12m59s"]
  destroy = ["3m23s", "5m46s", "7m23s"]
  update  = ["5m7s"]
}

simulate "aws_cloudfront_distribution" {
  when   = contains(changes, "logging_config")
  update = ["33s"]
}

simulate "aws_cloudfront_origin_access_control" {
  destroy = ["500ms"]
}

simulate "aws_cloudwatch_dashboard" {
  destroy = ["1s", "1s"]
}

simulate "aws_cloudwatch_event_rule" {
  create  = ["500ms", "500ms", "2s", "2s", "3s"]
  destroy = ["1s"]
  update  = ["500ms"]
}

simulate "aws_cloudwatch_event_target" {
  create  = ["500ms", "500ms", "1s"]
  destroy = ["500ms"]
}

simulate "aws_cloudwatch_log_group" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "1s", "2s", "3s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s"]
}

simulate "aws_cloudwatch_log_metric_filter" {
  create  = ["1s"]
  destroy = ["500ms"]
}

simulate "aws_cloudwatch_log_resource_policy" {
  create = ["500ms", "1s"]
}

simulate "aws_cloudwatch_log_subscription_filter" {
  create = ["500ms", "1s"]
}

simulate "aws_cloudwatch_metric_alarm" {
  create  = ["500ms", "1s"]
  destroy = ["500ms", "500ms", "1s", "1s"]
}

simulate "aws_codebuild_project" {
  create  = ["1s", "16s"]
  destroy = ["1s"]
}

simulate "aws_codecommit_repository" {
  create = ["500ms", "1s"]
}

simulate "aws_codepipeline" {
  create  = ["16s"]
  destroy = ["1s"]
}

simulate "aws_cognito_resource_server" {
  create = ["1s"]
}

simulate "aws_cognito_user" {
  create = ["1s"]
}

simulate "aws_cognito_user_group" {
  create = ["500ms", "1s"]
}

simulate "aws_cognito_user_in_group" {
  create = ["500ms"]
}

simulate "aws_cognito_user_pool" {
  create  = ["2s"]
  destroy = ["500ms"]
}

simulate "aws_cognito_user_pool_client" {
  create  = ["500ms", "500ms"]
  destroy = ["1s"]
}

simulate "aws_cognito_user_pool_domain" {
  create  = ["1s", "1s"]
  destroy = ["1s"]
}

simulate "aws_customer_gateway" {
  create  = ["11s"]
  destroy = ["1s"]
}

simulate "aws_db_instance" {
  create  = ["2m53s", "3m3s", "3m14s", "3m46s", "5m42s", "6m31s", "8m59s", "10m41s", "14m37s"]
  destroy = ["1m51s", "3m46s", "4m6s", "4m20s", "4m25s", "4m57s", "5m49s"]
  update  = ["1m31s"]
}

simulate "aws_db_instance" {
  when   = contains(changes, "engine_version")
  update = ["10m", "26m11s"]
}

simulate "aws_db_instance" {
  when   = contains(changes, "instance_class")
  update = ["10m", "19m18s"]
}

simulate "aws_db_option_group" {
  destroy = ["1s"]
}

simulate "aws_db_parameter_group" {
  create  = ["500ms", "1s", "3s", "3s", "8s"]
  destroy = ["500ms", "500ms", "1s", "1s"]
}

simulate "aws_db_proxy" {
  create  = ["3m15s", "21m14s"]
  destroy = ["6s", "7s"]
}

simulate "aws_db_proxy_default_target_group" {
  create = ["500ms", "1s"]
}

simulate "aws_db_proxy_target" {
  create = ["1s"]
}

simulate "aws_db_subnet_group" {
  create  = ["1s", "1s", "1s", "1s", "1s", "2s", "2s", "2s", "3s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s"]
}

simulate "aws_default_network_acl" {
  create  = ["500ms", "1s", "1s", "2s", "3s", "4s", "4s", "5s"]
  destroy = ["500ms", "500ms"]
}

simulate "aws_default_route_table" {
  create  = ["500ms", "500ms", "1s", "1s", "1s", "1s", "2s", "2s"]
  destroy = ["500ms", "500ms"]
}

simulate "aws_default_security_group" {
  create  = ["1s", "1s", "1s", "2s", "2s", "3s", "3s", "4s", "5s"]
  destroy = ["500ms", "500ms", "500ms"]
}

simulate "aws_default_subnet" {
  create  = ["2s", "3s"]
  destroy = ["500ms"]
}

simulate "aws_default_vpc" {
  create  = ["12s", "13s"]
  destroy = ["500ms"]
}

simulate "aws_directory_service_directory" {
  create = ["20m", "45m"]
}

simulate "aws_dms_replication_instance" {
  create = ["3m14s", "3m15s", "4m16s"]
}

simulate "aws_docdb_cluster_instance" {
  create  = ["5m", "7m", "10m"]
  destroy = ["5m", "7m26s", "10m"]
}

simulate "aws_dynamodb_table" {
  create  = ["7s", "7s", "8s", "8s", "11s", "13s", "16s", "17s", "24s"]
  destroy = ["4s"]
}

simulate "aws_dynamodb_table_item" {
  create = ["500ms"]
}

simulate "aws_ebs_volume" {
  create = ["10s"]
}

simulate "aws_ec2_client_vpn_network_association" {
  create = ["9m1s"]
}

simulate "aws_ec2_tag" {
  create = ["500ms", "1s", "2s"]
}

simulate "aws_ec2_transit_gateway" {
  create  = ["36s", "1m8s", "1m14s", "1m16s"]
  destroy = ["53s", "1m50s"]
}

simulate "aws_ec2_transit_gateway_peering_attachment" {
  create  = ["33s", "44s"]
  destroy = ["500ms"]
}

simulate "aws_ec2_transit_gateway_peering_attachment_accepter" {
  create  = ["3m13s", "3m15s"]
  destroy = ["1m39s"]
}

simulate "aws_ec2_transit_gateway_route" {
  create  = ["3s", "8s"]
  destroy = ["6s", "14s"]
}

simulate "aws_ec2_transit_gateway_route_table" {
  create  = ["23s", "24s"]
  destroy = ["33s", "36s"]
}

simulate "aws_ec2_transit_gateway_vpc_attachment" {
  create  = ["1m27s", "1m36s", "1m45s", "1m49s"]
  destroy = ["47s", "1m14s"]
}

simulate "aws_ecr_lifecycle_policy" {
  create = ["500ms", "500ms", "1s"]
}

simulate "aws_ecr_registry_policy" {
  create = ["1s"]
}

simulate "aws_ecr_replication_configuration" {
  create  = ["500ms", "1s"]
  destroy = ["500ms"]
}

simulate "aws_ecr_repository" {
  create  = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "3s"]
  destroy = ["500ms", "1s", "2s", "3s"]
}

simulate "aws_ecr_repository_policy" {
  create = ["1s"]
}

simulate "aws_ecs_cluster" {
  create  = ["10s", "10s", "11s", "11s", "12s", "13s", "13s", "14s"]
  destroy = ["1s", "1s", "2s", "3s"]
}

simulate "aws_ecs_cluster_capacity_providers" {
  create  = ["11s"]
  destroy = ["11s", "11s"]
}

simulate "aws_ecs_service" {
  create  = ["1s", "1s", "3s", "3s"]
  destroy = ["6m18s", "6m22s", "7m18s", "7m31s"]
  update  = ["1s"]
}

simulate "aws_ecs_task_definition" {
  create  = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "2s", "3s"]
  destroy = ["500ms", "1s", "1s", "2s", "2s"]
}

simulate "aws_efs_file_system" {
  create = ["7s"]
}

simulate "aws_efs_mount_target" {
  create = ["1m23s", "1m24s"]
}

simulate "aws_egress_only_internet_gateway" {
  create = ["1s", "2s"]
}

simulate "aws_eip" {
  create  = ["500ms", "1s", "1s", "1s", "1s", "1s", "2s", "2s", "3s"]
  destroy = ["1s", "1s", "1s", "1s", "1s", "2s", "2s", "2s", "2s"]
}

simulate "aws_eip_association" {
  create  = ["3s"]
  destroy = ["3s"]
}

simulate "aws_eks_access_entry" {
  create = ["500ms", "1s", "1s", "1s", "1s", "1s"]
}

simulate "aws_eks_access_policy_association" {
  create = ["500ms", "500ms", "500ms", "1s", "1s", "1s"]
}

simulate "aws_eks_addon" {
  create  = ["4s", "15s", "15s", "24s", "37s", "55s", "1m5s"]
  destroy = ["9s", "26s"]
}

simulate "aws_eks_cluster" {
  create  = ["8m33s", "8m33s", "8m45s", "8m53s", "9m23s", "9m34s", "9m44s", "10m44s", "17m24s"]
  destroy = ["1m24s", "3m24s", "3m26s", "7m39s", "9m20s"]
}

simulate "aws_eks_cluster" {
  when   = contains(changes, "version")
  update = ["10m", "10m", "10m", "21m38s", "25m"]
}

simulate "aws_eks_fargate_profile" {
  create  = ["26s", "5m", "5m5s", "7m"]
  destroy = ["2m"]
}

simulate "aws_eks_node_group" {
  create  = ["1m20s", "1m21s", "1m42s", "1m46s", "2m28s", "2m47s", "3m5s", "3m20s", "3m21s"]
  destroy = ["2m54s", "6m19s", "6m21s", "7m16s", "8m19s", "38m9s"]
  update  = ["6s", "24s"]
}

simulate "aws_eks_node_group" {
  when   = contains(changes, "launch_template")
  update = ["25m", "30m"]
}

simulate "aws_eks_node_group" {
  when   = contains(changes, "version")
  update = ["34m"]
}

simulate "aws_eks_pod_identity_association" {
  create = ["1s"]
}

simulate "aws_elastic_beanstalk_application" {
  create = ["4s"]
}

simulate "aws_elastic_beanstalk_environment" {
  create = ["3m28s"]
  update = ["1m1s"]
}

simulate "aws_elasticache_cluster" {
  create  = ["5m17s", "6m5s"]
  destroy = ["4m25s"]
}

simulate "aws_elasticache_replication_group" {
  create = ["5m58s", "6m59s", "7m", "9m7s", "9m15s"]
}

simulate "aws_elasticache_subnet_group" {
  create = ["1s", "1s", "1s", "2s", "2s", "2s", "2s", "2s", "8s"]
}

simulate "aws_elb" {
  create  = ["3s", "4s", "4s", "5s", "5s", "7s"]
  destroy = ["500ms", "500ms", "1s", "3s", "4s"]
}

simulate "aws_elb_attachment" {
  create = ["500ms"]
}

simulate "aws_emr_cluster" {
  create = ["13m14s"]
}

simulate "aws_fsx_lustre_file_system" {
  create = ["5m"]
}

simulate "aws_fsx_ontap_file_system" {
  create = ["30m"]
}

simulate "aws_fsx_ontap_storage_virtual_machine" {
  create = ["5m"]
}

simulate "aws_fsx_ontap_volume" {
  create = ["2m"]
}

simulate "aws_fsx_windows_file_system" {
  create = ["15m"]
}

simulate "aws_glue_job" {
  create = ["1s", "2s"]
}

simulate "aws_iam_access_key" {
  create  = ["500ms", "1s", "1s"]
  destroy = ["500ms"]
}

simulate "aws_iam_account_password_policy" {
  destroy = ["500ms"]
}

simulate "aws_iam_group" {
  create  = ["1s", "1s", "2s"]
  destroy = ["500ms", "500ms"]
}

simulate "aws_iam_group_membership" {
  create  = ["500ms", "500ms"]
  destroy = ["1s"]
}

simulate "aws_iam_group_policy" {
  create  = ["500ms", "1s"]
  destroy = ["1s"]
}

simulate "aws_iam_group_policy_attachment" {
  create  = ["500ms", "1s"]
  destroy = ["1s"]
}

simulate "aws_iam_instance_profile" {
  create  = ["500ms", "1s", "1s", "1s", "1s", "8s", "9s", "9s", "27s"]
  destroy = ["500ms", "500ms", "1s", "2s"]
}

simulate "aws_iam_openid_connect_provider" {
  create  = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s"]
  destroy = ["500ms"]
}

simulate "aws_iam_policy" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s"]
  destroy = ["500ms", "1s", "1s"]
}

simulate "aws_iam_policy_attachment" {
  create  = ["500ms", "2s"]
  destroy = ["500ms"]
}

simulate "aws_iam_role" {
  create  = ["500ms", "500ms", "1s", "1s", "1s", "2s", "2s", "2s", "2s"]
  destroy = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s", "3s"]
}

simulate "aws_iam_role_policy" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s"]
  destroy = ["500ms", "500ms", "1s", "1s"]
  update  = ["1s"]
}

simulate "aws_iam_role_policy_attachment" {
  create  = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s", "5s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s"]
}

simulate "aws_iam_user" {
  create  = ["1s", "1s", "1s", "1s", "1s"]
  destroy = ["500ms", "1s"]
}

simulate "aws_iam_user_group_membership" {
  create  = ["1s"]
  destroy = ["1s"]
}

simulate "aws_iam_user_policy" {
  create = ["500ms", "1s"]
}

simulate "aws_iam_user_policy_attachment" {
  create = ["500ms", "1s"]
}

simulate "aws_instance" {
  create  = ["12s", "12s", "13s", "15s", "16s", "16s", "24s", "34s", "35s"]
  destroy = ["30s", "30s", "31s", "33s", "40s", "42s", "1m21s", "1m55s", "4m11s"]
  update  = ["2s", "5s", "5s"]
}

simulate "aws_instance" {
  when   = contains(changes, "instance_type")
  update = ["57s"]
}

simulate "aws_instance" {
  when   = contains(changes, "user_data")
  update = ["41s", "51s"]
}

simulate "aws_internet_gateway" {
  create  = ["500ms", "500ms", "1s", "1s", "1s", "2s", "2s", "2s", "5s"]
  destroy = ["500ms", "1s", "1s", "2s", "11s", "1m37s"]
}

simulate "aws_key_pair" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s"]
}

simulate "aws_kinesis_firehose_delivery_stream" {
  create = ["9s", "32s", "52s"]
}

simulate "aws_kinesis_stream" {
  create = ["32s", "1m10s"]
}

simulate "aws_kms_alias" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s"]
  destroy = ["500ms", "500ms", "500ms", "1s", "1s", "1s"]
}

simulate "aws_kms_key" {
  create  = ["1s", "9s", "13s", "20s", "21s", "22s", "27s", "29s", "29s"]
  destroy = ["500ms", "500ms", "500ms", "1s", "1s", "2s"]
}

simulate "aws_lambda_event_source_mapping" {
  create = ["18s"]
}

simulate "aws_lambda_function" {
  create = ["5s", "6s", "6s", "7s", "12s", "22s", "29s"]
  update = ["6s", "7s", "7s"]
}

simulate "aws_lambda_layer_version" {
  create = ["3s", "4s", "7s"]
}

simulate "aws_lambda_permission" {
  create  = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s"]
  destroy = ["500ms"]
}

simulate "aws_launch_configuration" {
  create  = ["500ms", "500ms", "1s", "1s", "1s", "2s", "2s", "9s", "9s"]
  destroy = ["500ms", "2s"]
}

simulate "aws_launch_template" {
  create  = ["1s", "1s", "1s", "1s", "3s", "5s", "6s", "7s", "7s"]
  destroy = ["500ms", "1s", "1s", "1s"]
}

simulate "provider.aws" {
  types   = ["aws_lb", "aws_alb"]
  create  = ["2m18s", "2m20s", "2m42s", "2m53s", "3m1s", "3m12s", "3m22s", "3m25s", "3m28s"]
  destroy = ["1s", "1s", "2s", "2s", "4s", "4s", "18s", "29s", "29s"]
}

simulate "provider.aws" {
  types   = ["aws_lb_listener", "aws_alb_listener"]
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "2s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s"]
}

simulate "provider.aws" {
  types   = ["aws_lb_listener_certificate", "aws_alb_listener_certificate"]
  create  = ["500ms"]
  destroy = ["500ms"]
}

simulate "provider.aws" {
  types   = ["aws_lb_listener_rule", "aws_alb_listener_rule"]
  create  = ["500ms"]
  destroy = ["500ms", "1s"]
}

simulate "provider.aws" {
  types   = ["aws_lb_target_group", "aws_alb_target_group"]
  create  = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "4s", "5s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "2s"]
  update  = ["3s"]
}

simulate "provider.aws" {
  types   = ["aws_lb_target_group_attachment", "aws_alb_target_group_attachment"]
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s"]
}

simulate "aws_main_route_table_association" {
  create  = ["1s"]
  destroy = ["500ms"]
}

simulate "aws_memorydb_acl" {
  create = ["1m1s"]
}

simulate "aws_memorydb_user" {
  create  = ["2s"]
  destroy = ["1m1s"]
}

simulate "aws_mq_broker" {
  create  = ["15m", "15m", "20m"]
  destroy = ["5m"]
}

simulate "aws_msk_cluster" {
  create = ["26m5s", "35m43s"]
}

simulate "aws_mwaa_environment" {
  create = ["20m", "30m"]
  update = ["10m", "30m"]
}

simulate "aws_nat_gateway" {
  create  = ["1m34s", "1m37s", "1m44s", "1m45s", "1m46s", "1m51s", "1m53s", "1m55s", "2m14s"]
  destroy = ["40s", "51s", "51s", "52s", "53s", "56s", "1m7s", "1m11s", "1m14s"]
}

simulate "aws_neptune_cluster" {
  create = ["1m4s", "1m15s"]
}

simulate "aws_neptune_cluster_instance" {
  create = ["10m"]
}

simulate "aws_neptune_global_cluster" {
  create = ["2s"]
}

simulate "aws_network_acl" {
  create  = ["1s", "2s", "2s", "27s"]
  destroy = ["1s", "2s"]
}

simulate "aws_network_acl_rule" {
  create = ["1s"]
}

simulate "aws_network_interface" {
  destroy = ["2s"]
}

simulate "aws_networkfirewall_firewall" {
  create = ["5m", "10m"]
}

simulate "provider.aws" {
  types  = ["aws_opensearch_domain", "aws_elasticsearch_domain"]
  create = ["10m", "11m13s", "15m", "15m", "15m", "30m", "30m"]
}

simulate "provider.aws" {
  types  = ["aws_opensearch_domain", "aws_elasticsearch_domain"]
  when   = contains(changes, "advanced_security_options")
  update = ["43m55s"]
}

simulate "provider.aws" {
  types  = ["aws_opensearch_domain", "aws_elasticsearch_domain"]
  when   = contains(changes, "cluster_config")
  update = ["15m"]
}

simulate "provider.aws" {
  types  = ["aws_opensearch_domain", "aws_elasticsearch_domain"]
  when   = contains(changes, "engine_version")
  update = ["30m"]
}

simulate "aws_placement_group" {
  create = ["1s"]
}

simulate "aws_rds_cluster" {
  create  = ["32s", "33s", "34s", "42s", "1m1s"]
  destroy = ["50s", "51s", "1m10s"]
}

simulate "aws_rds_cluster_instance" {
  create  = ["4m15s", "6m27s", "7m20s", "8m29s", "15m55s"]
  destroy = ["32s", "6m15s", "7m35s"]
}

simulate "aws_rds_cluster_parameter_group" {
  create  = ["1s"]
  destroy = ["500ms"]
}

simulate "aws_redshift_cluster" {
  create  = ["1m4s", "1m13s"]
  destroy = ["2m4s", "2m16s"]
}

simulate "aws_redshift_subnet_group" {
  create  = ["3s", "3s"]
  destroy = ["1s"]
}

simulate "aws_route" {
  create  = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "2s", "2s"]
  destroy = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "2s", "2s"]
}

simulate "aws_route53_query_log" {
  create  = ["2s"]
  destroy = ["1s"]
}

simulate "aws_route53_record" {
  create  = ["20s", "22s", "32s", "35s", "36s", "41s", "42s", "42s", "58s"]
  destroy = ["32s", "36s", "38s", "1m21s"]
  update  = ["48s"]
}

simulate "aws_route53_zone" {
  create  = ["35s", "35s", "55s", "58s", "58s", "59s"]
  destroy = ["48s"]
}

simulate "aws_route_table" {
  create  = ["500ms", "1s", "1s", "1s", "1s", "1s", "2s", "2s", "2s"]
  destroy = ["500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "2s", "3s"]
}

simulate "aws_route_table_association" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "2s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "2s", "2s"]
}

simulate "aws_s3_bucket" {
  create  = ["1s", "2s", "2s", "2s", "2s", "2s", "3s", "5s", "7s"]
  destroy = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s"]
}

simulate "aws_s3_bucket_acl" {
  create  = ["500ms", "500ms", "1s", "2s"]
  destroy = ["500ms"]
  update  = ["1s"]
}

simulate "aws_s3_bucket_lifecycle_configuration" {
  create  = ["56s", "1m6s"]
  destroy = ["2s"]
}

simulate "aws_s3_bucket_logging" {
  create  = ["500ms", "1s"]
  destroy = ["1s"]
}

simulate "aws_s3_bucket_notification" {
  create = ["500ms"]
}

simulate "aws_s3_bucket_ownership_controls" {
  create = ["1s", "1s"]
}

simulate "aws_s3_bucket_policy" {
  create  = ["500ms", "500ms", "2s", "8s", "8s", "8s", "9s", "16s"]
  destroy = ["1s", "1s", "1s"]
}

simulate "aws_s3_bucket_public_access_block" {
  create  = ["500ms", "500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "2s"]
  destroy = ["500ms", "500ms", "500ms", "2s", "2s"]
}

simulate "aws_s3_bucket_server_side_encryption_configuration" {
  create  = ["500ms", "500ms", "1s"]
  destroy = ["500ms", "1s", "1s"]
}

simulate "aws_s3_bucket_versioning" {
  create  = ["1s", "1s", "1s", "2s", "2s", "2s", "2s", "2s", "3s"]
  destroy = ["500ms", "1s", "1s"]
}

simulate "aws_s3_bucket_website_configuration" {
  create = ["1s", "2s"]
  update = ["1s"]
}

simulate "provider.aws" {
  types   = ["aws_s3_object", "aws_s3_bucket_object"]
  create  = ["6s", "8s", "20s"]
  destroy = ["500ms", "500ms"]
}

simulate "aws_s3files_access_point" {
  create  = ["1s"]
  destroy = ["2s"]
}

simulate "aws_s3files_file_system" {
  create  = ["22s"]
  destroy = ["2s"]
}

simulate "aws_s3files_file_system_policy" {
  create  = ["500ms"]
  destroy = ["1s"]
}

simulate "aws_s3files_mount_target" {
  create  = ["4m51s"]
  destroy = ["15s"]
}

simulate "aws_sagemaker_domain" {
  create = ["1m55s"]
}

simulate "aws_sagemaker_endpoint" {
  create = ["5m", "10m", "10m", "15m"]
}

simulate "aws_sagemaker_user_profile" {
  create = ["4s", "4s"]
}

simulate "aws_scheduler_schedule" {
  create = ["500ms", "500ms", "1s"]
}

simulate "aws_secretsmanager_secret" {
  create = ["500ms", "500ms", "500ms", "500ms", "500ms", "1s", "1s", "1s", "1s"]
}

simulate "aws_secretsmanager_secret_version" {
  create  = ["500ms", "500ms", "500ms", "500ms", "500ms", "500ms", "1s"]
  destroy = ["500ms"]
}

simulate "aws_security_group" {
  create  = ["2s", "2s", "2s", "2s", "2s", "3s", "5s", "5s", "13s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s", "2s", "2s", "2s", "3s"]
  update  = ["2s"]
}

simulate "aws_security_group_rule" {
  create  = ["1s", "1s", "1s", "2s", "2s", "2s", "3s", "4s", "8s"]
  destroy = ["500ms", "1s", "3s", "3s", "4s", "4s"]
}

simulate "aws_sfn_state_machine" {
  create = ["1s", "37s"]
}

simulate "aws_sns_topic" {
  create  = ["500ms", "500ms", "500ms", "1s"]
  destroy = ["500ms", "500ms"]
}

simulate "aws_sns_topic_policy" {
  create = ["1s"]
}

simulate "aws_sns_topic_subscription" {
  create  = ["1s", "1s", "1s"]
  destroy = ["1s"]
}

simulate "aws_sqs_queue" {
  create = ["25s", "26s", "29s"]
}

simulate "aws_sqs_queue_policy" {
  create = ["26s", "27s", "1m16s"]
}

simulate "aws_sqs_queue_redrive_policy" {
  create = ["26s"]
}

simulate "aws_ssm_parameter" {
  create  = ["500ms", "1s"]
  destroy = ["1s"]
}

simulate "aws_subnet" {
  create  = ["500ms", "1s", "1s", "1s", "1s", "1s", "1s", "5s", "11s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s", "2s", "2s", "17s", "1m"]
}

simulate "aws_volume_attachment" {
  create = ["21s"]
}

simulate "aws_vpc" {
  create  = ["1s", "2s", "11s", "12s", "13s", "14s", "14s", "15s", "16s"]
  destroy = ["500ms", "500ms", "1s", "1s", "1s", "1s", "1s", "1s", "19s"]
  update  = ["1s", "2s"]
}

simulate "aws_vpc_dhcp_options" {
  destroy = ["500ms"]
}

simulate "aws_vpc_dhcp_options_association" {
  destroy = ["1s"]
}

simulate "aws_vpc_endpoint" {
  create  = ["1m44s", "2m2s", "2m3s"]
  destroy = ["2m5s"]
}

simulate "aws_vpc_endpoint" {
  when    = try(self.vpc_endpoint_type, "Gateway") == "Gateway"
  create  = ["6s", "6s", "6s", "6s", "6s"]
  destroy = ["5s", "6s"]
}

simulate "aws_vpc_endpoint_route_table_association" {
  create  = ["500ms", "1s", "1s", "1s", "1s", "7s"]
  destroy = ["500ms", "2s"]
}

simulate "aws_vpc_peering_connection" {
  create = ["500ms", "1s"]
}

simulate "aws_vpc_security_group_egress_rule" {
  create  = ["500ms"]
  destroy = ["500ms"]
}

simulate "aws_vpc_security_group_ingress_rule" {
  create  = ["1s"]
  destroy = ["500ms", "1s"]
}

simulate "aws_vpn_connection" {
  create  = ["3m3s", "3m4s", "3m24s", "6m36s", "8m16s"]
  destroy = ["11s"]
}

simulate "aws_vpn_gateway" {
  create = ["47s"]
}

simulate "aws_wafv2_ip_set" {
  create = ["1s", "2s"]
}

simulate "aws_wafv2_web_acl" {
  create = ["1s", "2s"]
}

simulate "aws_wafv2_web_acl_association" {
  create = ["4s", "1m26s", "3m11s"]
}

simulate "aws_wafv2_web_acl_logging_configuration" {
  create = ["1s"]
}
