//! Tells whether two source addresses name the same module. The manifest spells out the shorthands
//! that a configuration may use.

use planground_lang::path;

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

pub(super) fn is_same(written: &str, recorded: &str) -> bool {
    written == recorded || NormalizedSource::of(written) == NormalizedSource::of(recorded)
}

/// What is left of an address without the way of fetching it, such as `git::` and `https://`.
#[derive(PartialEq)]
struct NormalizedSource {
    /// The host and the path, the folder within the package included.
    segments: Vec<String>,
    /// Settings such as `ref=v1`, sorted.
    query: Vec<Vec<u8>>,
}

impl NormalizedSource {
    fn of(address: &str) -> NormalizedSource {
        let (location, query) = address.split_once('?').unwrap_or((address, ""));
        let mut query: Vec<Vec<u8>> = query
            .split('&')
            .filter(|setting| !setting.is_empty())
            .map(unescaped)
            .collect();
        query.sort();

        let location = location.split_once("::").map_or(location, |(_, rest)| rest);
        let location = location
            .split_once("://")
            .map_or(location, |(_, rest)| rest);
        // In git@host:path, the colon stands for a slash.
        let location = path::normalize(
            &String::from_utf8_lossy(&unescaped(location)).replace([':', '\\'], "/"),
        );
        let names = location.split('/').filter(|name| !name.is_empty());
        let mut segments: Vec<String> = names
            .map(|name| name.trim_end_matches(".git").to_owned())
            .collect();

        match segments
            .first()
            .filter(|first| first.contains('.'))
            .map(|host| host.to_lowercase())
        {
            Some(host) if PUBLIC_REGISTRIES.contains(&host.as_str()) => drop(segments.remove(0)),
            Some(host) => drop(segments.splice(..1, host_and_bucket(&host))),
            None => {}
        }
        NormalizedSource { segments, query }
    }
}

/// An S3 bucket can be written before the host or after it. This puts it after.
fn host_and_bucket(host: &str) -> Vec<String> {
    match host.split_once('.') {
        Some((bucket, service))
            if service.starts_with("s3") && service.ends_with(".amazonaws.com") =>
        {
            vec![service.to_owned(), bucket.to_owned()]
        }
        _ => vec![host.to_owned()],
    }
}

fn unescaped(text: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(text).collect()
}

#[cfg(test)]
mod tests {
    use super::is_same;

    #[test]
    fn a_shorthand_is_the_address_that_terraform_records_for_it() {
        for (written, recorded) in [
            ("a/b/aws", "registry.terraform.io/a/b/aws"),
            ("a/b/aws", "registry.opentofu.org/a/b/aws"),
            ("a/b/aws//x/../y/", "registry.terraform.io/a/b/aws//y"),
            ("App.Example.com/a/b/aws", "app.example.com/a/b/aws"),
            ("github.com/a/b", "git::https://github.com/a/b.git"),
            (
                "github.com/a/b/x/y?ref=v1",
                "git::https://github.com/a/b.git//x/y?ref=v1",
            ),
            (
                "git@github.com:a/b.git//x?ref=v1",
                "git::ssh://git@github.com/a/b.git//x?ref=v1",
            ),
            (
                "git::git@example.com:a/b.git?ref=x/y&depth=1",
                "git::ssh://git@example.com/a/b.git?depth=1&ref=x%2Fy",
            ),
            ("bitbucket.org/a/b", "git::https://bitbucket.org/a/b.git"),
            (
                "b.s3.amazonaws.com/x.zip",
                "s3::https://s3.amazonaws.com/b/x.zip",
            ),
            (
                "www.googleapis.com/storage/v1/b/x.zip",
                "gcs::https://www.googleapis.com/storage/v1/b/x.zip",
            ),
            ("/modules/x", "file:///modules/x"),
        ] {
            assert!(is_same(written, recorded), "{written}");
        }
    }

    #[test]
    fn another_package_folder_or_revision_is_another_module() {
        for (written, recorded) in [
            ("A/b/aws", "registry.terraform.io/a/b/aws"),
            ("a/b/aws//x", "registry.terraform.io/a/b/aws"),
            ("example.com/a/b/aws", "registry.terraform.io/a/b/aws"),
            ("a/b/aws", "./modules/b"),
            (
                "github.com/a/b?ref=v2",
                "git::https://github.com/a/b.git?ref=v1",
            ),
            ("github.com/a/b", "git::https://github.com/a/b.git?ref=v1"),
        ] {
            assert!(!is_same(written, recorded), "{written}");
        }
    }
}
