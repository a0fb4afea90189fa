resource "aws_iam_role" "main" {
  name = "function-published-version-cascades"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_lambda_function" "main" {
  function_name = "function-published-version-cascades"
  role          = aws_iam_role.main.arn
  runtime       = "python3.12"
  handler       = "app.handle"
  s3_bucket     = "code"
  s3_key        = "app.zip"
  publish       = true
  memory_size   = 256
}

resource "aws_lambda_alias" "main" {
  name             = "live"
  function_name    = aws_lambda_function.main.function_name
  function_version = aws_lambda_function.main.version
}
