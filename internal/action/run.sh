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

# refuse WHY NAME... fails on an input that would be ignored: someone meant it to count.
refuse() {
  local name
  for name in "${@:2}"; do
    [[ "$(input "$name")" =~ ^(false)?$ ]] || fail "the input $name $1"
  done
}

# build compiles the command for this machine, whatever the job is set up to build.
build() {
  local version toolchain=local
  version=$(GOTOOLCHAIN=local go env GOVERSION) || fail "the job has no Go; set the input setup-go to true"
  if [[ "$version" =~ ^go1\.([0-9]+) ]] && ((BASH_REMATCH[1] < 23)); then
    ((BASH_REMATCH[1] >= 21)) || fail "the job's Go is too old to fetch a newer one; run this step before it is set up"
    toolchain=go1.23.12
  fi
  env -u GOEXPERIMENT -u GOAMD64 -u GOARM64 \
    GOOS="$(GOTOOLCHAIN=local go env GOHOSTOS)" GOARCH="$(GOTOOLCHAIN=local go env GOHOSTARCH)" \
    GOFLAGS=-buildvcs=false GOWORK=off GO111MODULE=on CGO_ENABLED=0 GOTOOLCHAIN=$toolchain \
    go build -C "$GITHUB_ACTION_PATH" -o "$sweepplan" ./cmd/sweepplan
}

# fetch_base gets the commit that a force push has left on no branch.
fetch_base() {
  if [[ "$base" =~ ^[0-9a-f]{40,64}$ ]] && ! git cat-file -e "$base^{commit}" 2>/dev/null; then
    git fetch --quiet --no-tags origin "$base" ||
      fail "base-ref $base is gone, as after a force push, so the new entries are unknown; plan again with a base that exists"
  fi
}

# summarise ARGS... adds a report to the step summary. If the command fails,
# another run of it says why.
summarise() {
  "$sweepplan" "$@" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
}

# output_jobs ARGS... sets the outputs. The summary comes first, so that a sweep
# that is too large still shows its size.
output_jobs() {
  summarise "$@" ${output[@]+"${output[@]}"}
  "$sweepplan" "$@" ${output[@]+"${output[@]}"} "${once[@]}" >>"$GITHUB_OUTPUT"
  is_on canary || echo 'canary-config=[]' >>"$GITHUB_OUTPUT"
}

declare -r sweepplan="$RUNNER_TEMP/sweepplan"
declare base name
base=$(input base-ref)
if [[ "$base" =~ ^0{40,64}$ ]]; then base=''; fi # github.event.before of a new branch

# The flags for: both revisions, a change, a check, any jobs, the jobs' one real run, and a verification.
declare -a refs=() change=() check=() output=() once=() run=()
if [[ -n "$base" ]]; then refs+=("--base-ref=$base"); fi
if [[ -n "$(input head-ref)" ]]; then refs+=("--head-ref=$(input head-ref)"); fi
change=(${refs[@]+"${refs[@]}"})
for name in trim-conc evals-only all-evals allow-removed; do
  if is_on "$name"; then change+=("--$name"); fi
done
if is_on strict; then check+=(--strict); fi
if is_on canary; then output+=(--canary); fi
if is_on priority; then
  output+=("--event-name=$GITHUB_EVENT_NAME" "--labels-json=$(input labels-json)" "--criteria-json=$(input criteria-json)"
    "--queue-namespace=$GITHUB_RUN_ID:$GITHUB_RUN_ATTEMPT:$GITHUB_JOB:$GITHUB_ACTION")
  if [[ -n "$(input pr-number)" ]]; then output+=("--pr-number=$(input pr-number)"); fi
else
  refuse "needs priority: true" criteria-json
fi
if [[ -n "$(input shards-dir)" ]]; then
  once+=(--format shards "--out=$(input shards-dir)")
else
  once+=(--format github-output)
fi
for name in save-plan fingerprint-command; do
  if [[ -n "$(input "$name")" ]]; then once+=("--$name=$(input "$name")"); fi
done

[[ "$INPUT_COMMAND" =~ ^(plan|check|sweep|verify|rerun)$ ]] || fail "the input command must be plan, sweep, check, verify or rerun"
[[ "$INPUT_COMMAND" == sweep ]] || refuse "needs command: sweep" args
[[ "$INPUT_COMMAND" == plan ]] || refuse "needs command: plan" fingerprint-command allow-empty
[[ "$INPUT_COMMAND" =~ plan|sweep|rerun ]] || refuse "needs a command that outputs jobs" save-plan
if [[ "$INPUT_COMMAND" =~ verify|rerun ]]; then
  [[ ${#change[@]} -eq 0 ]] || fail "command: $INPUT_COMMAND goes by the stored plan, and compares no revisions"
  [[ -n "$(input plan)" && -n "$(input results)" ]] || fail "command: $INPUT_COMMAND needs the inputs plan and results"
  run=("--plan=$(input plan)")
  while IFS= read -r name; do
    # A path that starts with a dash must not pass for a flag.
    if [[ -n "$name" ]]; then run+=("${name/#-/./-}"); fi
  done <<<"$(input results)"
else
  refuse "needs command: verify or rerun" plan results
fi

case "$INPUT_COMMAND" in
  plan | check)
    if [[ -n "$(input pr-number)" ]]; then check+=("--pr-number=$(input pr-number)"); fi
    build
    fetch_base
    summarise check ${change[@]+"${change[@]}"} ${check[@]+"${check[@]}"}
    summarise diff ${refs[@]+"${refs[@]}"} --merge-base
    declare -i status=0
    "$sweepplan" check ${change[@]+"${change[@]}"} ${check[@]+"${check[@]}"} --format github || status=$?
    if [[ "$INPUT_COMMAND" == check || $status -ne 0 ]]; then
      summarise plan ${change[@]+"${change[@]}"} ${output[@]+"${output[@]}"}
      exit $status
    fi
    if is_on allow-empty; then change+=(--allow-empty); fi
    once+=(--metadata)
    output_jobs plan ${change[@]+"${change[@]}"}
    ;;
  sweep)
    [[ ${#change[@]} -eq 0 ]] || fail "command: sweep takes its flags in args, and compares no revisions"
    build
    output_jobs run --args-env INPUT_ARGS
    ;;
  verify)
    build
    summarise verify "${run[@]}"
    "$sweepplan" verify "${run[@]}" ${check[@]+"${check[@]}"} --format summary
    ;;
  rerun)
    build
    summarise verify "${run[@]}"
    output_jobs rerun "${run[@]}"
    ;;
esac
