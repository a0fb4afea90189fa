# Saves a plan with the given flags, the first of which is -parallelism, and with -replace for the set "to_replace".
save_plan() {
  while IFS= read -r address; do
    set -- "$@" "-replace=$address"
  done <"$scratch/to_replace"
  case ${2:-} in
    -refresh-only) ;;
    *) set -- ${mode_flag:+"$mode_flag"} ${refresh_flag:+"$refresh_flag"} "$@" ;;
  esac

  rm -f "$scratch/plan"
  eval "run plan -input=false \"-out=\$scratch/plan\" $common_flags $variable_flags \"\$@\"" </dev/null
}

summarize_plan() {
  run show -json "$scratch/plan" </dev/null | LC_ALL=C awk "$READ_PLAN" >"$scratch/summary" ||
    stop "The output of \"$program show -json\" could not be read, so the plan cannot be checked."
}

# Stops if the saved plan differs from the list of changes. Its arguments are the number of the stage, or 0 for the whole
# plan, and the name of that plan for the message.
compare_plan() {
  differences=$(LC_ALL=C awk -v stage="$1" "$COMPARE" "$scratch/listed" "$scratch/remaining" "$scratch/summary") ||
    stop "$2 is not what this script was written for:" "$differences" \
      'Bring the scenario up to date with the real configuration, variables and state, and write the script again.'
}

plan_everything() {
  cp "$scratch/owed" "$scratch/to_replace"
  if ! save_plan "$@" >"$scratch/log"; then
    cat "$scratch/log"
    stop 'The plan failed.'
  fi
  summarize_plan
}

# Makes a real plan of the whole change, and finds the stage to begin with.
check_whole_plan() {
  say "Planning in the workspace \"$TF_WORKSPACE\", to compare the real plan with the simulated one."
  plan_everything "$@"
  find_finished_replacements
  [ ! -s "$scratch/done" ] || plan_everything "$@"
  note_triggered_replacements

  : >"$scratch/remaining"
  compare_plan 0 'The real plan'
  resume_at=$(lines_of_kind resume <"$scratch/remaining")
  if [ "$resume_at" -gt 0 ]; then
    # Without the variables that made an imported plan, the real plan can be as empty as after a finished run.
    if [ "$is_imported" = yes ] && [ "$last_script" != "$script_id" ] && ! grep -q '^pending' "$scratch/remaining"; then
      stop 'The real plan has none of the changes, and there is no record that this script made them.' \
        'Pass the -var and -var-file flags that made the imported plan. If you did, nothing is left to do.'
    fi
    say 'The real plan shows that some or all of the changes are made already, so this run does only the rest.'
  fi
  if [ -s "$scratch/replaced" ]; then
    say "What an earlier run replaced is not replaced again. To start afresh, remove $progress_file."
  fi

  # The simulation counted on the members that do not change.
  listed 0 '.*' await >"$scratch/members"
  wait_until_healthy
}

# Plans, checks and applies one stage. Its arguments are the stage's number, its -parallelism flag, and its other flags.
stage() {
  number=$1
  parallelism=$2
  shift

  if [ "$number" -ge "$resume_at" ]; then
    say '' "Stage $number of $stage_count"
    listed "$number" '.*' 'create|replace.*|destroy|forget' | only_in owed >"$scratch/to_replace"
    save_plan "$@" || stop "The plan of stage $number failed."
    summarize_plan
    compare_plan "$number" "The real plan of stage $number"

    if grep -q '^change' "$scratch/summary"; then
      wait_for_earlier_run "$number"
      ask_for_approval
      apply_saved_plan
    elif [ "$number" -eq "$stage_count" ]; then
      # Outputs and the dependencies in the state can change even when no resource does.
      wait_for_earlier_run "$number"
      apply_saved_plan
    fi
  fi

  listed "$number" '.*' await >"$scratch/members"
  wait_until_healthy
}

# Terraform does not ask before it applies a saved plan.
ask_for_approval() {
  [ "$is_approved" = no ] || return 0
  printf '\nApply stage %s of %s? Only "yes" is accepted: ' "$number" "$stage_count" >&2
  read -r answer || stop 'Nobody answered. To run unattended, pass -auto-approve.'
  [ "$answer" = yes ] || stop "Stage $number was not approved."
}

apply_saved_plan() {
  lines_of_kind object <"$scratch/summary" | only_in to_replace | add_to replacing
  listed "$number" '.*' await | add_to awaited
  save_progress

  # A saved plan holds the values of its variables, except for ephemeral ones.
  apply_flags=$common_flags
  [ "$has_ephemeral_variables" = no ] || apply_flags="$apply_flags $variable_flags"
  has_applied=yes
  eval "run apply -input=false $parallelism $apply_flags \"\$scratch/plan\"" </dev/null ||
    stop "Stage $number failed." 'Fix the cause, and then run this script again to resume.'

  cp "$scratch/to_replace" "$scratch/done"
  mark_replaced
  save_progress
}

pause() {
  [ "$number" -lt "$resume_at" ] || sleep "$1"
}

main() {
  has_applied=no
  is_approved=no
  common_flags=''
  variable_flags=''
  variable_files=0

  make_scratch_folder
  list_changes | awk '{ rest = $0; sub(/^[^ ]+ +[^ ]+ +[^ ]+ +/, "", rest); print $1 "\t" $2 "\t" $3 "\t" rest }' >"$scratch/listed"
  set_variables
  read_arguments "$@"
  check_workspace
  load_progress
  if [ -s "$scratch/awaited" ] || [ -n "$(listed '.*' '.*' await)" ]; then
    check_health_settings
  fi

  run_stages
  save_progress
  say '' 'Done.'
}
