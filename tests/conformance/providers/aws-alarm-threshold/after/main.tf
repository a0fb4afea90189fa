resource "aws_cloudwatch_metric_alarm" "main" {
  alarm_name          = "alarm-threshold"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  metric_name         = "Errors"
  namespace           = "AWS/Lambda"
  period              = 60
  statistic           = "Sum"
  threshold           = 1.5
}
