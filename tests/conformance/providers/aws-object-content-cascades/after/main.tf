resource "aws_s3_bucket" "main" {
  bucket = "object-content-cascades"
}

resource "aws_s3_object" "main" {
  bucket  = aws_s3_bucket.main.id
  key     = "index.html"
  content = "two"
}

resource "aws_ssm_parameter" "main" {
  name  = "/object-content-cascades"
  type  = "String"
  value = aws_s3_object.main.etag
}
