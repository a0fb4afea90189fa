# The vsphere provider. docs/profiles.md has the sources of these figures. Whatever `assumed` lists has none.

simulate "provider.vsphere" {
  latency = { median = "2s", p95 = "6s" }
  read    = { median = "500ms", p95 = "2s" }
  assumed = ["latency", "read"]
}

simulate "vsphere_virtual_machine" {
  create             = ["39s", "46s", "85s", "131s", "241s"]
  update             = "20s"
  destroy            = "15s"
  forces_replacement = ["clone", "ovf_deploy"]
  assumed            = ["update", "destroy", "forces_replacement"]
}
