provider "aws" {
  region = "us-east-1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_sqs_queue" "main" {
  name = "default-tags-removed"
  tags = { Name = "jobs" }
}
