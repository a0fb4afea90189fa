resource "aws_sqs_queue" "main" {
  name = "event-target-and-filter"
}

resource "aws_cloudwatch_event_rule" "main" {
  name                = "event-target-and-filter"
  schedule_expression = "rate(2 hours)"
}

resource "aws_cloudwatch_event_target" "main" {
  rule = aws_cloudwatch_event_rule.main.name
  arn  = aws_sqs_queue.main.arn
}
