#!/usr/bin/env bash
# The script of action.yml. Inputs arrive as INPUT_* variables, and are only
# ever passed on as single arguments.
set -euo pipefail

fail() {
  echo "::error title=sweepplan::$1"
  exit 2
}

# input NAME prints the input of that name.
input() {
  printenv "INPUT_$(tr 'a-z-' 'A-Z_' <<<"$1")" || true
}

# is_on NAME refuses a misspelt value, which must not pass for false.
is_on() {
  case "$(input "$1")" in
    true) return 0 ;;
    false | '') return 1 ;;
    *) fail "the input $1 must be true or false" ;;
  esac
}

declare -a change=() check=(--format github) output=()
for name in base-ref head-ref; do
  if [[ -n "$(input "$name")" ]]; then change+=("--$name=$(input "$name")"); fi
done
for name in trim-conc evals-only all-evals allow-removed; do
  if is_on "$name"; then change+=("--$name"); fi
done
if is_on strict; then check+=(--strict); fi
if is_on canary; then output+=(--canary); fi
if is_on priority; then
  output+=("--event-name=$GITHUB_EVENT_NAME" "--labels-json=$INPUT_LABELS_JSON"
    "--queue-namespace=$GITHUB_RUN_ID:$GITHUB_RUN_ATTEMPT:$GITHUB_JOB:$GITHUB_ACTION")
fi
if [[ -n "$INPUT_PR_NUMBER" ]]; then
  check+=("--pr-number=$INPUT_PR_NUMBER")
  if is_on priority; then output+=("--pr-number=$INPUT_PR_NUMBER"); fi
fi

# An input that would be ignored is refused: someone meant it to count.
declare -a jobs=()
case "$INPUT_COMMAND" in
  plan | check)
    [[ -z "$INPUT_ARGS" ]] || fail "the input args needs command: sweep"
    jobs=(plan ${change[@]+"${change[@]}"})
    ;;
  sweep)
    [[ ${#change[@]} -eq 0 ]] || fail "command: sweep takes its flags in args, and compares no revisions"
    jobs=(run --args-env INPUT_ARGS)
    ;;
  *) fail "the input command must be plan, sweep or check" ;;
esac
jobs+=(${output[@]+"${output[@]}"})

declare -r sweepplan="$RUNNER_TEMP/sweepplan"
GOWORK=off go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$sweepplan" ./cmd/sweepplan

if [[ "$INPUT_COMMAND" == check ]]; then
  # A change with no new entry has no plan, and check reports any other failure.
  "$sweepplan" "${jobs[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
fi
if [[ "$INPUT_COMMAND" != sweep ]]; then
  "$sweepplan" check ${change[@]+"${change[@]}"} "${check[@]}"
fi
if [[ "$INPUT_COMMAND" == check ]]; then exit 0; fi

# The summary comes first, so that a sweep that is too large still shows its size.
"$sweepplan" "${jobs[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY"
if [[ -n "$INPUT_SHARDS_DIR" ]]; then
  jobs+=(--format shards "--out=$INPUT_SHARDS_DIR")
else
  jobs+=(--format github-output)
fi
"$sweepplan" "${jobs[@]}" >>"$GITHUB_OUTPUT"
is_on canary || echo 'canary-config=[]' >>"$GITHUB_OUTPUT"
