//! Plans Terraform configuration and orders its operations, without providers.
