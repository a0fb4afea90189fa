# A plan shows most of what is left to do. The progress file keeps what no plan shows, as sets of addresses:
#   owed       These still need -replace, because the user asked for it or because their trigger is already applied.
#   replacing  These were being replaced when the script stopped. A checksum of the old id shows whether that succeeded.
#   replaced   These must not be replaced again.
#   awaited    These were changed, and have not passed their health check yet.
# While the script runs, each set is a file in the scratch folder.

# Prints the addresses in the list of changes whose stage, expectation and action match three patterns.
listed() {
  awk -F '\t' -v stage="^($1)\$" -v expectation="^($2)\$" -v action="^($3)\$" \
    '$1 ~ stage && $2 ~ expectation && $3 ~ action { print $4 }' <"$scratch/listed"
}

# Prints the lines of one kind from a file with tabs, without the kind.
lines_of_kind() {
  awk -F '\t' -v kind="$1" '{ sub(/\r$/, "") } $1 == kind { print substr($0, length(kind) + 2) }'
}

# Prints the lines of its input that are in a set (with 1) or that are not in it (with 0).
filter_by_set() {
  SET_FILE=$scratch/$1 awk -F '\t' -v wanted="$2" '
    BEGIN { while ((getline <ENVIRON["SET_FILE"]) > 0) is_member[$1] = 1 }
    ($1 in is_member) == wanted'
}

only_in() {
  filter_by_set "$1" 1
}

not_in() {
  filter_by_set "$1" 0
}

add_to() {
  cat "$scratch/$1" - | awk '!seen[$0]++' >"$scratch/$1.new"
  mv "$scratch/$1.new" "$scratch/$1"
}

remove_from() {
  cat >"$scratch/$1.removed"
  not_in "$1.removed" <"$scratch/$1" >"$scratch/$1.new"
  mv "$scratch/$1.new" "$scratch/$1"
}

load_progress() {
  progress_file=$directory/.planground-progress.$TF_WORKSPACE
  : >"$scratch/progress"
  [ ! -e "$progress_file" ] || cat "$progress_file" >"$scratch/progress"
  for set in owed replacing replaced awaited; do
    lines_of_kind "$set" <"$scratch/progress" >"$scratch/$set"
  done

  # The replacements of another script count only while its rollout is unfinished.
  last_script=$(lines_of_kind script <"$scratch/progress")
  if [ ! -s "$scratch/owed" ] && [ "$last_script" != "$script_id" ]; then
    : >"$scratch/replaced"
  fi

  listed '.*' '.*' 'create|replace.*|destroy|forget' >"$scratch/covered"
  abandoned=$(not_in covered <"$scratch/owed" | sed 's/^/  /')
  [ -z "$abandoned" ] || stop 'An earlier script stopped before it had replaced these, and no plan shows that any more:' \
    "$abandoned" "Run that script again, or write one that replaces them. To leave them as they are, remove $progress_file."

  listed '.*' requested '.*' | not_in replaced | add_to owed
}

# The script of an imported plan always leaves the file, since check_whole_plan needs to know that it has run.
save_progress() {
  if [ "$is_imported" = no ] && [ -z "$(cat "$scratch/owed" "$scratch/replaced" "$scratch/awaited")" ]; then
    rm -f "$progress_file"
    return
  fi

  printf 'script\t%s\n' "$script_id" >"$scratch/progress"
  for set in owed replacing replaced awaited; do
    awk -v kind="$set" '{ print kind "\t" $0 }' <"$scratch/$set" >>"$scratch/progress"
  done
  if ! cp "$scratch/progress" "$progress_file.new" || ! mv "$progress_file.new" "$progress_file"; then
    stop "$progress_file could not be written, and without it the script could not resume."
  fi
}

# Records that the addresses in the set "done" have been replaced.
mark_replaced() {
  add_to replaced <"$scratch/done"
  remove_from owed <"$scratch/done"
  remove_from replacing <"$scratch/done"
}

# Finds the replacements that succeeded within an apply that failed: their objects have another id now.
find_finished_replacements() {
  lines_of_kind object <"$scratch/summary" | only_in replacing >"$scratch/objects"
  awk -F '\t' 'FILENAME == ARGV[1] { is_old[$0] = 1; next } !($0 in is_old) { print $1 }' \
    "$scratch/replacing" "$scratch/objects" >"$scratch/done"
  mark_replaced
}

# Once the trigger of a replace_triggered_by is applied, no plan shows its replacements. So they are recorded beforehand.
note_triggered_replacements() {
  lines_of_kind change <"$scratch/summary" | awk -F '\t' '$1 ~ /^(create|replace)/ { print $2 }' >"$scratch/renewed"
  listed '.*' triggered '.*' | only_in renewed | add_to owed
  remove_from replaced <"$scratch/owed"

  uncertain=$(listed '.*' triggered '.*' | not_in owed | not_in replaced | sed 's/^/  /')
  [ -z "$uncertain" ] || stop 'In the real plan, replace_triggered_by does not replace these, and there is no record that they were replaced:' \
    "$uncertain" "If an earlier run of the script stopped, copy $progress_file from the folder where it ran." \
    'Otherwise find out which of them are still old, and write the script again with --replace for each.'
}
