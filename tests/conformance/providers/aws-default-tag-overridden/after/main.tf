provider "aws" {
  region = "us-east-1"
  default_tags {
    tags = { Team = "web" }
  }
}

resource "aws_sqs_queue" "main" {
  name = "default-tag-overridden"
  tags = { Team = "jobs" }
}

resource "aws_sns_topic" "main" {
  name = "default-tag-overridden"
}
