resource "aws_iam_role" "main" {
  name = "function-permission"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_lambda_function" "main" {
  function_name = "function-permission"
  role          = aws_iam_role.main.arn
  runtime       = "python3.12"
  handler       = "app.handle"
  s3_bucket     = "code"
  s3_key        = "app.zip"
}

resource "aws_sqs_queue" "main" {
  name = "function-permission"
}

resource "aws_lambda_permission" "main" {
  function_name = aws_lambda_function.main.function_name
  action        = "lambda:InvokeFunction"
  principal     = "s3.amazonaws.com"
}

resource "aws_lambda_event_source_mapping" "main" {
  function_name    = aws_lambda_function.main.arn
  event_source_arn = aws_sqs_queue.main.arn
}
