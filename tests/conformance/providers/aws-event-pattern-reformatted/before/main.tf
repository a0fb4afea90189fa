resource "aws_cloudwatch_event_rule" "main" {
  name          = "event-pattern-reformatted"
  event_pattern = jsonencode({ source = ["aws.ec2"] })
}
