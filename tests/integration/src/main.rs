//! The crate as its users see it: files in, runs and diagnostics out.

mod caching;
mod cloud;
mod profiles;
mod reading;
mod reference;
mod replacement;
mod secrets;
mod selectors;
mod support;
mod variants;
