resource "aws_cloudwatch_event_rule" "main" {
  name          = "event-pattern-reformatted"
  event_pattern = "{ \"source\": [ \"aws.ec2\" ] }"
}
