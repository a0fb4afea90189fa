//! Guesses from a name whether it stands for a credential.
//!
//! A schema says which attributes are sensitive, but many providers have none here, and variables
//! and the keys of maps never do. The rules err towards calling a name secret.

/// How a credential's name ends once its words are joined. Only the ending counts, so that
/// `secret_name` and `token_ttl` are not taken for credentials.
const ENDINGS: [&str; 32] = [
    "accesskey",
    "accountkey",
    "apikey",
    "appkey",
    "applicationkey",
    "authkey",
    "authorization",
    "clientkey",
    "connectionstring",
    "credential",
    "credentials",
    "instrumentationkey",
    "integrationkey",
    "keymaterial",
    "kubeconfig",
    "licensekey",
    "masterkey",
    "passphrase",
    "passwd",
    "password",
    "passwords",
    "plaintext",
    "primarykey",
    "privatekey",
    "secondarykey",
    "secret",
    "secretkey",
    "secrets",
    "sharedkey",
    "signingkey",
    "token",
    "webhookurl",
];

/// Abbreviations that count only as a whole last word, since `bypass` and `compat` are harmless.
const LAST_WORDS: [&str; 9] = [
    "creds",
    "dsn",
    "pass",
    "pat",
    "pin",
    "psk",
    "pw",
    "pwd",
    "sensitive",
];

/// Last words that only say in which form the value is written, as in `private_key_pem`.
const FORMS: [&str; 14] = [
    "b64", "base64", "binary", "content", "data", "hash", "json", "openssh", "pem", "pkcs8", "raw",
    "string", "value", "wo",
];

/// Exact names that are no credentials. The two tokens only make a request repeatable. In lower
/// case, `authorization` is a setting that takes a keyword, unlike the `Authorization` header.
const HARMLESS: [&str; 3] = ["creation_token", "idempotency_token", "authorization"];

/// Words in the name of a resource type whose objects exist to hold a secret.
const SECRET_TYPES: [&str; 5] = [
    "secret",
    "password",
    "sensitive",
    "ssm_parameter",
    "credential",
];

/// The attributes in which objects of those types hold their secret.
const PAYLOADS: [&str; 9] = [
    "value",
    "values",
    "data",
    "data_json",
    "binary_data",
    "result",
    "content",
    "content_base64",
    "payload",
];

/// Whether an argument, variable or key of this name is likely to hold a credential, in any style
/// of writing names.
pub fn is_credential_name(name: &str) -> bool {
    if HARMLESS.contains(&name) {
        return false;
    }

    let mut words = words_of(name);
    if words.first().is_some_and(|word| word == "sensitive") {
        return true;
    }

    while let Some(last) = words.last() {
        let joined = words.concat();
        if LAST_WORDS.contains(&last.as_str())
            || ENDINGS.iter().any(|ending| joined.ends_with(ending))
        {
            return true;
        }
        if !FORMS.contains(&last.as_str()) {
            return false;
        }
        words.pop();
    }
    false
}

/// Whether a top-level attribute of a resource or data source of this type is likely to hold a
/// credential.
pub fn is_credential_attribute(resource_type: &str, attribute: &str) -> bool {
    let is_payload = PAYLOADS.contains(&attribute.trim_end_matches("_wo"));
    (is_payload && SECRET_TYPES.iter().any(|word| resource_type.contains(word)))
        || is_credential_name(attribute)
}

/// The lower-case words of `db_password`, `db-password`, `dbPassword` or `DB_PASSWORD2`. A closing
/// number is dropped.
fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for character in name.chars() {
        let starts_word =
            !previous.is_alphanumeric() || (character.is_uppercase() && previous.is_lowercase());
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if !starts_word => word.push(character.to_ascii_lowercase()),
            _ => words.push(character.to_ascii_lowercase().into()),
        }
        previous = character;
    }

    if let Some(last) = words
        .last_mut()
        .filter(|last| !FORMS.contains(&last.as_str()))
    {
        let without_number = last.trim_end_matches(|character: char| character.is_ascii_digit());
        last.truncate(without_number.len());
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_known_in_every_style_of_name() {
        let names = "password DB_PASSWORD2 dbPass app_key private_key_pem secret_string \
                     password_wo auth.rootPassword tunnel1_preshared_key kube_config_raw \
                     x-api-key sensitive_content plaintext_value token_1";
        for name in names.split_whitespace() {
            assert!(is_credential_name(name), "{name}");
        }
    }

    #[test]
    fn names_that_only_speak_of_credentials_are_not_secret() {
        let names = "secret_name token_ttl password_length password_wo_version private_key_path \
                     public_key hash_key kms_key_id bypass http_tokens creation_token user_data \
                     value key";
        for name in names.split_whitespace() {
            assert!(!is_credential_name(name), "{name}");
        }
    }

    #[test]
    fn the_payload_of_a_secret_store_is_a_credential() {
        assert!(is_credential_attribute("kubernetes_secret_v1", "data"));
        assert!(is_credential_attribute("aws_ssm_parameter", "value"));
        assert!(!is_credential_attribute("aws_ssm_parameter", "name"));
        assert!(!is_credential_attribute("kubernetes_config_map", "data"));
    }
}
