resource "aws_route_table" "private" {
  for_each = toset(["old", "new"])
  vpc_id   = "vpc-1"
}

resource "aws_route_table_association" "private" {
  for_each       = toset(["new"])
  subnet_id      = "subnet-1"
  route_table_id = aws_route_table.private[each.key].id
}
