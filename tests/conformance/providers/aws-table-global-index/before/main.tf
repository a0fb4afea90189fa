resource "aws_dynamodb_table" "main" {
  name         = "table-global-index"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  attribute {
    name = "pk"
    type = "S"
  }
}
