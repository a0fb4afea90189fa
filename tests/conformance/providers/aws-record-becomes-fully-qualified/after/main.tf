resource "aws_route53_zone" "main" {
  name = "record-becomes-fully-qualified.example.com"
}

resource "aws_route53_record" "main" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www"
  type    = "TXT"
  ttl     = 300
  records = ["a", "b"]
}

resource "aws_route53_record" "typed" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api"
  type    = "AAAA"
  ttl     = 60
  records = ["2001:db8::1"]
}
