provider "aws" {
  region = "us-east-1"
}

resource "aws_sqs_queue" "main" {
  name = "region-written-out"
}

resource "aws_sns_topic" "main" {
  name = "region-written-out"
}
