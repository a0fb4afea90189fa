resource "aws_kinesis_stream" "main" {
  name        = "stream-shards"
  shard_count = 1
}
