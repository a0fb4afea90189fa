resource "aws_route53_zone" "main" {
  name = "certificate-domains-known.example.com"
}
