# Reads the output of "terraform show -json", and prints what the checks need, with tabs between the fields:
#   change ACTION ADDRESS, tainted ADDRESS, exists ADDRESS, and object ADDRESS CHECKSUM-OF-ITS-ID.
# It prints no value. Records end at quotes, so they alternate between strings and the punctuation around them.
BEGIN {
  RS = "\""
  OFS = "\t"
  depth = 0
  for (code = 1; code < 256; code++) code_of[sprintf("%c", code)] = code
  action_name["delete"] = "destroy"
  action_name["delete-create"] = "replace"
  action_name["create-delete"] = "replace-create-first"
}

in_string {
  # Only short strings are of interest, and joining a long one piece by piece is slow.
  if (length(text) < 65536) text = text $0
  backslashes = 0
  while (backslashes < length($0) && substr($0, length($0) - backslashes, 1) == "\\") backslashes++
  if (backslashes % 2) text = text "\""
  else in_string = 0
  next
}

{
  if ($0 ~ /^[ \t\r\n]*:/) key[depth] = text
  else if (depth > 0) on_string(path[depth] "/" key[depth], text)

  gsub(/[^][{}]+/, "")
  for (at = 1; at <= length($0); at++) {
    bracket = substr($0, at, 1)
    if (bracket == "{" || bracket == "[") {
      path[depth + 1] = depth ? path[depth] "/" key[depth] : ""
      key[++depth] = ""
      if (path[depth] == "/resource_changes//change/importing") entry["importing"] = 1
    } else {
      if (depth == 3 && path[depth] ~ /^\/resource_(changes|drift)\/$/) on_entry(path[depth] ~ /changes/)
      depth--
    }
  }
  text = ""
  in_string = 1
}

# A plan that is cut off or is not JSON must not pass for a plan without changes.
END { exit !(has_version && depth == 0) }

function on_string(place, value) {
  if (place == "/format_version") has_version = value ~ /^[01]\./
  else if (place ~ /^\/resource_(changes|drift)\/\/[a-z_]+$/) entry[key[depth]] = unescaped(value)
  else if (place == "/resource_changes//change/before/id") entry["id"] = checksum(value)
  else if (place == "/resource_changes//change/actions/") actions = actions (actions == "" ? "" : "-") value
  else if (place ~ /^\/prior_state\/values\/root_module(\/child_modules\/)*\/resources\/\/address$/)
    print "exists", unescaped(value)
}

# Data sources change nothing, so they are left out. A plan that only refreshes lists its moves as drift.
function on_entry(is_change,    address, action) {
  address = entry["address"]
  action = actions in action_name ? action_name[actions] : actions
  if (entry["mode"] == "managed" && entry["previous_address"] != "")
    print "change", "move", entry["previous_address"] " to " address

  if (entry["mode"] == "managed" && is_change) {
    if (entry["deposed"] != "") action = action "-deposed"
    else if (entry["id"] != "") print "object", address, entry["id"]
    if (actions != "no-op") print "change", action, address
    if (entry["importing"]) print "change", "import", address
    if (entry["action_reason"] == "replace_because_tainted") print "tainted", address
  }
  split("", entry)
  actions = ""
}

# An address has escapes of its own for unusual characters, so JSON only adds those for \, ", <, > and &.
function unescaped(value,    result, at, code) {
  result = ""
  while ((at = index(value, "\\")) > 0) {
    code = substr(value, at + 1, substr(value, at + 1, 1) == "u" ? 5 : 1)
    result = result substr(value, 1, at - 1) (code == "u003c" ? "<" : code == "u003e" ? ">" : code == "u0026" ? "&" : code)
    value = substr(value, at + 1 + length(code))
  }
  return result value
}

# An id can be a secret, so the checksum is too short to give it away.
function checksum(value,    sum, at) {
  sum = 0
  for (at = 1; at <= length(value); at++) sum = (sum * 257 + code_of[substr(value, at, 1)]) % 65521
  return sum
}
