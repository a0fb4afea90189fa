resource "aws_route53_zone" "main" {
  name = "record-becomes-fully-qualified.example.com"
}

resource "aws_route53_record" "main" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www"
  type    = "TXT"
  ttl     = 60
  records = ["a", "b"]
}

resource "aws_route53_record" "typed" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}
