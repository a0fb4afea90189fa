resource "aws_ecr_repository" "main" {
  name                 = "repository-mutability"
  image_tag_mutability = "IMMUTABLE"
}
