# Compares a real plan (the third file) with the list of changes (the first). It prints each difference and fails if
# there is any. With stage=0 it checks the whole plan, and otherwise the plan of that stage. The check of the whole
# plan writes what is still to do into the second file, and the checks of the stages read it from there.
BEGIN { FS = OFS = "\t" }

FILENAME == ARGV[1] && $3 != "await" && (stage == 0 || stage == $1 || $1 == "any") {
  rows++
  stage_of[rows] = $1 + 0
  expectation_of[rows] = $2
  action_of[rows] = $3
  address_of[rows] = $4
  is_listed[$3 " " $4] = 1
}
FILENAME == ARGV[2] && $1 == "pending" { was_pending[$2] = 1 }
FILENAME == ARGV[3] && $1 == "change" { real_action[++changes] = $2; real_address[changes] = $3 }
FILENAME == ARGV[3] && $1 == "tainted" { is_tainted[$2] = 1 }
FILENAME == ARGV[3] && $1 == "exists" { exists[$2] = 1 }

END {
  for (n = 1; n <= changes; n++) {
    change = real_action[n] " " real_address[n]
    listed = change in is_listed ? change : interrupted(real_action[n], real_address[n])
    if (!(listed in is_listed)) differs("not simulated", change)
    else is_pending[listed] = 1
    if (listed != change) is_half_done[listed] = 1
  }

  if (stage == 0) check_whole_plan()
  else check_stage()
  exit has_differences
}

# A change that fails half-way leaves another one in the next plan. This gives the original change for such a remainder.
function interrupted(action, address) {
  if (action == "create") return "replace " address
  if (action == "destroy-deposed") return "replace-create-first " address
  if (action ~ /^replace/ && address in is_tainted) return "create " address
  return ""
}

# A change of this stage that the whole plan had must still be in the plan of the stage.
function check_stage(    n, change) {
  for (n = 1; n <= rows; n++) {
    change = action_of[n] " " address_of[n]
    if (change in was_pending && !(change in is_pending) && expectation_of[n] != "likely")
      differs("not planned", change)
  }
}

# The plan must look as if an earlier run had finished some stages (or none), perhaps stopped within the next one, and
# left the later ones alone. This also finds the stage to resume at.
function check_whole_plan(    n, change, first, first_pending, has_begun, resume_at) {
  first = first_pending = 1e9
  for (n = 1; n <= rows; n++) {
    if (expectation_of[n] == "optional" || action_of[n] == "keep") continue
    if (stage_of[n] < first) first = stage_of[n]
    if ((action_of[n] " " address_of[n]) in is_pending && stage_of[n] < first_pending) first_pending = stage_of[n]
  }

  resume_at = 1
  for (n = 1; n <= rows; n++) {
    change = action_of[n] " " address_of[n]
    if (expectation_of[n] == "optional") continue
    if (action_of[n] == "keep") {
      if (!(address_of[n] in exists)) differs("does not exist", address_of[n])
      continue
    }

    if (address_of[n] in is_tainted && expectation_of[n] != "tainted" && action_of[n] ~ /^replace/)
      is_half_done[change] = 1
    if (change in is_pending) print "pending", change >ARGV[2]
    if (change in is_pending && !(change in is_half_done)) continue

    # The rows are in the order of their stages, so by now it is known whether the first stage has begun.
    if (stage_of[n] == first) has_begun = 1
    if (stage_of[n] <= first_pending) resume_at = stage_of[n]
    if (change in is_half_done) {
      if (stage_of[n] > first_pending) differs("already tainted or gone", address_of[n])
    } else if (stage_of[n] > first_pending && !(expectation_of[n] == "likely" && has_begun)) {
      differs("not planned", change)
    } else if (action_of[n] ~ /^(destroy|forget)$/ && address_of[n] in exists) {
      differs("not planned", change)
    } else if (action_of[n] !~ /^(destroy|forget)/ && !(address_of[n] in exists)) {
      differs("does not exist", address_of[n])
    }
  }
  print "resume", (has_begun ? resume_at : 0) >ARGV[2]
}

# Prints a difference, unless it was printed already.
function differs(how, what) {
  if (!((how, what) in is_told)) print "  " how ": " what
  is_told[how, what] = has_differences = 1
}
