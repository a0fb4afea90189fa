resource "aws_sns_topic" "main" {
  name = "topic-subscription-endpoint"
}

resource "aws_sqs_queue" "main" {
  name = "topic-subscription-endpoint-a"
}

resource "aws_sns_topic_subscription" "main" {
  topic_arn = aws_sns_topic.main.arn
  protocol  = "sqs"
  endpoint  = aws_sqs_queue.main.arn
}
