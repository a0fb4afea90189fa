# This creates a network, servers and a load
# balancer, with built-in timings for AWS. How
# much time does parallelism save?
title = "Create an AWS web stack"

variant "default" {}

variant "two_at_a_time" {
  parallelism = 2
}
