# What made-up ids, ARNs and links look like. A later block overrides an earlier one.
#
# {name} is an attribute of the object or an argument of its provider, {hex:8}, {byte} and {uuid} are random, and
# {service} and {kind} are the second word of the type's name and the rest of it. Azure's and Google's ids are in the
# catalog.

format "aws_*" { arn = "arn:aws:{service}:{region}:{account}:{kind}/{id}" }
format "aws_iam_*" { arn = "arn:aws:iam::{account}:{kind}/{name}" }
format "google_compute_*" { self_link = "https://www.googleapis.com/compute/v1/{id}" }
format "google_container_*" { self_link = "https://container.googleapis.com/v1/{id}" }

format "aws_vpc" {
  id  = "vpc-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:vpc/{id}"
}

format "aws_subnet" {
  id  = "subnet-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:subnet/{id}"
}

format "aws_security_group" {
  id  = "sg-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:security-group/{id}"
}

format "aws_instance" {
  id  = "i-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:instance/{id}"
}

format "aws_internet_gateway" {
  id  = "igw-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:internet-gateway/{id}"
}

format "aws_route_table" {
  id  = "rtb-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:route-table/{id}"
}

format "aws_network_acl" {
  id  = "acl-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:network-acl/{id}"
}

format "aws_network_interface" {
  id  = "eni-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:network-interface/{id}"
}

format "aws_ebs_volume" {
  id  = "vol-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:volume/{id}"
}

format "aws_launch_template" {
  id  = "lt-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:launch-template/{id}"
}

format "aws_vpc_endpoint" {
  id  = "vpce-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:vpc-endpoint/{id}"
}

format "aws_eip" {
  id        = "eipalloc-0{hex:16}"
  arn       = "arn:aws:ec2:{region}:{account}:elastic-ip/{id}"
  public_ip = "203.0.113.{byte}"
}

format "aws_ec2_transit_gateway" {
  id  = "tgw-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:transit-gateway/{id}"
}

format "aws_ami" {
  id  = "ami-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:image/{id}"
}

format "aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule" {
  id  = "sgr-0{hex:16}"
  arn = "arn:aws:ec2:{region}:{account}:security-group-rule/{id}"
}

format "aws_nat_gateway" { id = "nat-0{hex:16}" }

format "aws_route_table_association" { id = "rtbassoc-0{hex:16}" }

format "aws_vpc_peering_connection" { id = "pcx-0{hex:16}" }

format "aws_efs_file_system" { id = "fs-0{hex:16}" }

format "aws_iam_role aws_iam_user aws_iam_group aws_iam_instance_profile" {
  id  = "{name}"
  arn = "arn:aws:iam::{account}:{kind}{path}{name}"
}

format "aws_iam_policy" {
  id  = "{arn}"
  arn = "arn:aws:iam::{account}:policy{path}{name}"
}

format "aws_s3_bucket" {
  id                          = "{bucket}"
  arn                         = "arn:aws:s3:::{bucket}"
  bucket_domain_name          = "{bucket}.s3.amazonaws.com"
  bucket_regional_domain_name = "{bucket}.s3.{region}.amazonaws.com"
}

format "aws_lambda_function" {
  id  = "{function_name}"
  arn = "arn:aws:lambda:{region}:{account}:function:{function_name}"
}

format "aws_sqs_queue" {
  id  = "https://sqs.{region}.amazonaws.com/{account}/{name}"
  url = "{id}"
  arn = "arn:aws:sqs:{region}:{account}:{name}"
}

format "aws_sns_topic" {
  id  = "{arn}"
  arn = "arn:aws:sns:{region}:{account}:{name}"
}

format "aws_dynamodb_table" {
  id  = "{name}"
  arn = "arn:aws:dynamodb:{region}:{account}:table/{name}"
}

format "aws_cloudwatch_log_group" {
  id  = "{name}"
  arn = "arn:aws:logs:{region}:{account}:log-group:{name}"
}

format "aws_cloudwatch_event_rule" {
  id  = "{name}"
  arn = "arn:aws:events:{region}:{account}:rule/{name}"
}

format "aws_kms_key" {
  id     = "{uuid}"
  key_id = "{id}"
  arn    = "arn:aws:kms:{region}:{account}:key/{id}"
}

format "aws_acm_certificate" {
  id  = "{arn}"
  arn = "arn:aws:acm:{region}:{account}:certificate/{uuid}"
}

format "aws_secretsmanager_secret" {
  id  = "{arn}"
  arn = "arn:aws:secretsmanager:{region}:{account}:secret:{name}-{hex:6}"
}

format "aws_lb aws_alb" {
  id       = "{arn}"
  arn      = "arn:aws:elasticloadbalancing:{region}:{account}:loadbalancer/app/{name}/{hex:16}"
  dns_name = "{name}-{hex:9}.{region}.elb.amazonaws.com"
}

format "aws_lb_target_group aws_alb_target_group" {
  id  = "{arn}"
  arn = "arn:aws:elasticloadbalancing:{region}:{account}:targetgroup/{name}/{hex:16}"
}

format "aws_lb_listener aws_alb_listener" {
  id  = "{arn}"
  arn = "arn:aws:elasticloadbalancing:{region}:{account}:listener/app/{hex:16}/{hex:16}"
}

format "aws_ecs_cluster" {
  id  = "{arn}"
  arn = "arn:aws:ecs:{region}:{account}:cluster/{name}"
}

format "aws_ecs_task_definition" {
  id  = "{family}"
  arn = "arn:aws:ecs:{region}:{account}:task-definition/{family}:{byte}"
}

format "aws_eks_cluster" {
  id       = "{name}"
  arn      = "arn:aws:eks:{region}:{account}:cluster/{name}"
  endpoint = "https://{hex:32}.gr7.{region}.eks.amazonaws.com"
}

format "aws_ecr_repository" {
  id             = "{name}"
  arn            = "arn:aws:ecr:{region}:{account}:repository/{name}"
  repository_url = "{account}.dkr.ecr.{region}.amazonaws.com/{name}"
}

format "aws_db_instance" {
  id      = "db-{hex:26}"
  arn     = "arn:aws:rds:{region}:{account}:db:{identifier}"
  address = "{identifier}.{hex:12}.{region}.rds.amazonaws.com"
}

format "aws_autoscaling_group aws_db_subnet_group aws_db_parameter_group aws_launch_configuration aws_ssm_parameter" { id = "{name}" }

format "aws_route53_zone" {
  id      = "Z{hex:20}"
  zone_id = "{id}"
  arn     = "arn:aws:route53:::hostedzone/{id}"
}

format "google_storage_bucket" {
  id        = "{name}"
  url       = "gs://{name}"
  self_link = "https://www.googleapis.com/storage/v1/b/{name}"
}

format "google_service_account" {
  email  = "{account_id}@{project}.iam.gserviceaccount.com"
  member = "serviceAccount:{account_id}@{project}.iam.gserviceaccount.com"
}

format "random_id" { hex = "{hex:8}" }

format "random_uuid" {
  id     = "{uuid}"
  result = "{id}"
}
