resource "aws_route53_zone" "main" {
  name = "zone-trailing-dot.example.com"
}
