say() {
  printf '%s\n' "$@" >&2
}

stop() {
  say '' "Stopped: $1"
  shift
  [ $# -eq 0 ] || say "$@"
  [ "$has_applied" = yes ] || say 'Nothing was changed.'
  exit 1
}

# Prints a word so that eval reads it back unchanged, since sh has no lists.
quote() {
  printf '%s\n' "$1" | LC_ALL=C sed "s/'/'\\\\''/g; 1s/^/ '/; \$s/\$/'/"
}

is_program() {
  case $1 in
    */*) [ -f "$1" ] && [ -x "$1" ] ;;
    *) command -v "$1" >/dev/null 2>&1 ;;
  esac
}

# Saved plans hold secrets, so they go into a folder that only this user can open, and that is always removed.
make_scratch_folder() {
  scratch=$(CDPATH='' cd -- "${TMPDIR:-/tmp}" && pwd)/planground.$$.$(date +%H%M%S)
  (umask 077 && mkdir "$scratch") || stop 'A temporary folder could not be created. Check that TMPDIR is writable.'
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT QUIT PIPE TERM
}

read_arguments() {
  while [ $# -gt 0 ]; do
    flag=$1
    shift
    case $flag in --*) flag=${flag#-} ;; esac
    case $flag in
      -var | -var-file | -lock-timeout)
        [ $# -gt 0 ] || stop "$flag needs a value."
        flag=$flag=$1
        shift
        ;;
    esac

    case $flag in
      -auto-approve | -auto-approve=true) is_approved=yes ;;
      -var=* | -var-file=*) add_variables "$flag" ;;
      -json | -no-color | -compact-warnings | -lock=* | -lock-timeout=*) common_flags=$common_flags$(quote "$flag") ;;
      -refresh=true | -refresh=false) refresh_flag=$flag ;;
      -input=*) ;;
      -destroy) [ "$mode_flag" = -destroy ] || stop 'This script was not written for a destroy, so it cannot take -destroy.' ;;
      *)
        stop "This script cannot take ${flag%%=*}. It has its own targets, replacements and parallelism, as they were simulated." \
          'It takes -auto-approve, -var, -var-file, -refresh, -lock, -lock-timeout, -json, -no-color and -compact-warnings.'
        ;;
    esac
  done

  case "${TF_CLI_ARGS:-} ${TF_CLI_ARGS_plan:-} ${TF_CLI_ARGS_apply:-}" in
    *-target* | *-exclude* | *-replace* | *-destroy* | *-refresh-only*)
      stop 'TF_CLI_ARGS, TF_CLI_ARGS_plan or TF_CLI_ARGS_apply has a flag that changes what is planned. Unset it.'
      ;;
  esac
}

add_variables() {
  variable_flags=$variable_flags$(quote "$1")
}

# How -var reads its text depends on the variable's type, whereas JSON means the same for every type.
add_json_variables() {
  variable_files=$((variable_files + 1))
  printf '%s\n' "$1" >"$scratch/$variable_files.tfvars.json"
  add_variables "-var-file=$scratch/$variable_files.tfvars.json"
}

# The arguments are a variable's name, the environment variable with its value, and the word "text" or "expression".
# The value goes through a private file, since terraform.tfvars would override it in the environment, and other users
# could see it on a command line.
add_secret_variable() {
  eval "secret=\${$2:-}"
  [ -n "$secret" ] || stop "var.$1 is secret, so its value is not in this script. Set $2 to it."

  if [ "$3" = expression ]; then
    variable_files=$((variable_files + 1))
    printf '%s = %s\n' "$1" "$secret" >"$scratch/$variable_files.tfvars"
    add_variables "-var-file=$scratch/$variable_files.tfvars"
    return
  fi
  add_json_variables "{\"$1\": \"$(printf '%s\n' "$secret" | LC_ALL=C awk '
    BEGIN { for (code = 1; code < 128; code++) if (code < 32 || code == 34 || code == 92) escaped[sprintf("%c", code)] = code }
    NR > 1 { printf "\\n" }
    {
      for (at = 1; at <= length($0); at++) {
        byte = substr($0, at, 1)
        if (byte in escaped) printf "\\u%04x", escaped[byte]
        else printf "%s", byte
      }
    }')\"}"
}

# A plan can pass its check in the wrong workspace, since staging and production often have the same addresses.
check_workspace() {
  is_program "$program" || stop "There is no program $program. Install it, or set TERRAFORM to its path."
  [ -d "$directory" ] || stop "There is no folder $directory here. Run this script in the scenario's folder."

  selected=$(run workspace show) || stop "$program could not say which workspace is selected."

  # OpenTofu prints its warnings on standard output, before the name.
  selected=$(printf '%s\n' "$selected" | tail -n 1)
  if [ -n "$workspace" ] && [ "$selected" != "$workspace" ]; then
    stop "The selected workspace is \"$selected\", and this script was written for \"$workspace\"." \
      'Select that one, or write the script again for this one.'
  fi

  # Selecting another workspace in another terminal must not redirect the later stages.
  export TF_WORKSPACE="$selected"
}

run() {
  "$program" "-chdir=$directory" "$@"
}
