check_health_settings() {
  timeout=${HEALTH_TIMEOUT:-600}
  timeout_seconds=$(printf '%s\n' "$timeout" | awk '
    /^[0-9]+$/ { $0 = $0 "s" }
    NR == 1 && /^([0-9]+[hms])+$/ {
      while (match($0, /[hms]/)) {
        unit = substr($0, RSTART, 1)
        seconds += substr($0, 1, RSTART - 1) * (unit == "h" ? 3600 : unit == "m" ? 60 : 1)
        $0 = substr($0, RSTART + 1)
      }
      if (seconds < 1e9) printf "%d", seconds
    }')
  [ -n "$timeout_seconds" ] || stop "HEALTH_TIMEOUT is \"$timeout\". Give it in seconds, or as a time such as 90s, 10m or 1h30m."

  if [ -z "${HEALTH_CHECK:-}" ]; then
    [ -t 0 ] || stop 'Nobody can confirm that a member is healthy. Set HEALTH_CHECK, or run this in a terminal.'
  elif is_program "$HEALTH_CHECK"; then
    health_command="$(quote "$HEALTH_CHECK") \"\$1\""
  else
    # The brace is a syntax error unless the address is one more argument of the last command.
    health_command="$HEALTH_CHECK \"\$1\""
    sh -n -c "{ $HEALTH_CHECK } ; }" 2>/dev/null || stop 'HEALTH_CHECK is not a valid shell command that can take one more argument.'

    # xargs splits the command into words without running any part of it.
    health_program=$(printf '%s\n' "$HEALTH_CHECK" | xargs printf '%s\n' 2>/dev/null | sed -n 1p)
    is_program "$health_program" || stop "HEALTH_CHECK starts with \"$health_program\", which is not a program that can be run."
  fi
}

# Waits for the members in the set "members".
wait_until_healthy() {
  [ -s "$scratch/members" ] || return 0

  if [ -z "${HEALTH_CHECK:-}" ]; then
    say '' 'Press Enter once these members are healthy:' "$(sed 's/^/  /' "$scratch/members")"
    read -r _ || stop 'Nobody confirmed that the members are healthy.'
  else
    while IFS= read -r member; do
      say "Waiting until $member is healthy."
      deadline=$(($(date +%s) + timeout_seconds))
      until sh -c "$health_command" health-check "$member" </dev/null; do
        [ "$(date +%s)" -lt "$deadline" ] || stop "$member did not become healthy." 'Repair it, and then run this script again to resume.'
        sleep 1
      done
    done <"$scratch/members"
  fi

  remove_from awaited <"$scratch/members"
  [ ! -f "$progress_file" ] || save_progress
}

# No member may go down while one that an earlier run changed is not known to be healthy. Those of the given stage are
# exempt, since applying that stage again is what repairs them.
wait_for_earlier_run() {
  listed "$1" '.*' await >"$scratch/exempt"
  not_in exempt <"$scratch/awaited" >"$scratch/members"
  wait_until_healthy
}
