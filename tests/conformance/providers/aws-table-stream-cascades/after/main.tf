resource "aws_dynamodb_table" "main" {
  name         = "table-stream-cascades"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  attribute {
    name = "pk"
    type = "S"
  }
  stream_enabled   = true
  stream_view_type = "NEW_IMAGE"
}

resource "aws_ssm_parameter" "main" {
  name  = "/table-stream-cascades"
  type  = "String"
  value = aws_dynamodb_table.main.stream_arn
}
