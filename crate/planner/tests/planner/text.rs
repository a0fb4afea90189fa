use crate::support::{applied, plan};

#[test]
fn a_replacement_is_explained_back_to_its_first_cause() {
    let stack = |version: u8| {
        format!(
            r#"resource "acme_image" "base" {{ image = "v{version}" }}
resource "acme_vm" "web" {{
  image    = acme_image.base.id
  password = sensitive("secret-{version}")
  tags     = {{ name = "web", version = {version} }}
}}"#
        )
    };
    let plan = plan(applied(&stack(1)), &stack(2));
    let id = |index: usize| {
        plan.changes[index]
            .before
            .as_ref()
            .unwrap()
            .get("id")
            .unwrap()
            .to_string()
    };
    assert_eq!(
        plan.to_text()
            .text
            .replace(&id(0), "IMAGE")
            .replace(&id(1), "VM"),
        r#"Terraform will perform the following actions:

  # acme_image.base must be replaced
  # (because image changes)
-/+ resource "acme_image" "base" {
      ~ id    = IMAGE -> (known after apply)
      ~ image = "v1" -> "v2" # forces replacement
    }

  # acme_vm.web must be replaced
  # (because image takes acme_image.base.id, which is not known yet)
  # (because acme_image.base.image changes)
-/+ resource "acme_vm" "web" {
      ~ id       = VM -> (known after apply)
      ~ image    = IMAGE -> (known after apply) # forces replacement
      ~ password = (sensitive value) -> (sensitive value) # updates in place (a guess)
      ~ tags     = { # updates in place (a guess)
          ~ version = 1 -> 2
            # (1 unchanged attribute hidden)
        }
    }

Plan: 2 to add, 0 to change, 2 to destroy.
"#
    );
}
