//! Terraform's expression language: values, types, unknowns and functions.
