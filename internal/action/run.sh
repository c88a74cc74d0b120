#!/usr/bin/env bash
# The script of action.yml. Inputs arrive as INPUT_* variables, and no shell ever
# reads their text.
#
# There is no "set -u", because the bash of macOS takes an empty array for an
# unset variable.
set -eo pipefail

declare -r sweepplan="$RUNNER_TEMP/sweepplan"

# args is the command line that the add_* functions extend.
declare -a args=()

# base is the revision before the change, or empty if the command is to find it.
declare base=''

fail() {
  echo "::error title=sweepplan::$1"
  exit 2
}

warn() {
  echo "::warning title=sweepplan::$1"
}

# input NAME prints the input of that name.
input() {
  printenv "INPUT_$(tr 'a-z-' 'A-Z_' <<<"$1")" || true
}

# is_given NAME succeeds if the input is neither empty nor false.
is_given() {
  [[ ! "$(input "$1")" =~ ^(false)?$ ]]
}

# only_with COMMANDS REPORT NAME... calls REPORT, which is fail or warn, for each of
# the inputs that is given although the command is not among COMMANDS.
only_with() {
  local commands=$1 report=$2 name
  for name in "${@:3}"; do
    if is_given "$name" && [[ ", $commands, " != *", $INPUT_COMMAND, "* ]]; then
      "$report" "the input $name has no effect with command: $INPUT_COMMAND; it is for $commands"
    fi
  done
}

# check_inputs reports each input that would be ignored. It fails where that could
# change which jobs run, or in which order.
check_inputs() {
  local name
  case "$INPUT_COMMAND" in
    plan | check | sweep) ;;
    show) is_given plan || fail "command: show needs the input plan" ;;
    verify | rerun)
      is_given plan && is_given results || fail "command: $INPUT_COMMAND needs the inputs plan and results"
      ;;
    *) fail "the input command must be plan, sweep, check, show, verify or rerun" ;;
  esac
  for name in trim-conc evals-only no-evals all-evals allow-removed allow-empty metadata strict canary priority; do
    [[ "$(input "$name")" =~ ^(true|false)?$ ]] || fail "the input $name must be true or false"
  done

  only_with 'plan, check' fail base-ref head-ref trim-conc all-evals allow-removed
  only_with 'plan, check, show, rerun' fail evals-only
  only_with 'show, rerun' fail config-keys runner-type no-evals
  only_with 'plan' fail fingerprint-command allow-empty
  only_with 'sweep' fail args
  only_with 'plan, check, sweep' fail bind-command
  only_with 'plan, sweep, show, rerun' fail save-plan
  only_with 'plan, show, rerun' fail metadata
  only_with 'show, verify, rerun' fail plan skip-scenarios
  only_with 'verify, rerun' fail results
  only_with 'plan, check, verify' warn strict
  only_with 'plan, sweep, show, rerun' warn shards-dir
  only_with 'plan, check, sweep, show, rerun' warn canary priority

  if ! is_given priority; then
    if is_given policy; then fail "the input policy needs priority: true"; fi
    if is_given criteria-json; then fail "the input criteria-json needs priority: true"; fi
    if is_given labels-json; then warn "the input labels-json has no effect without priority: true"; fi
  fi
  if is_given bind-command && is_given fingerprint-command; then
    fail "the inputs bind-command and fingerprint-command cannot be combined; the first gives fingerprints too"
  fi
}

# build compiles the command for this machine, whatever the job is set up to build.
# From 1.21 on, Go fetches the version that go.mod asks for.
build() {
  local version
  version=$(GOTOOLCHAIN=local go env GOVERSION) || fail "the job has no Go; set the input setup-go to true"
  if [[ "$version" =~ ^go1\.([0-9]+) ]] && ((BASH_REMATCH[1] < 21)); then
    fail "the job's Go is too old to fetch a newer one; run this step before it is set up"
  fi
  env -u GOEXPERIMENT -u GOAMD64 -u GOARM64 \
    GOOS="$(GOTOOLCHAIN=local go env GOHOSTOS)" GOARCH="$(GOTOOLCHAIN=local go env GOHOSTARCH)" \
    GOFLAGS=-buildvcs=false GOWORK=off GO111MODULE=on CGO_ENABLED=0 GOTOOLCHAIN=auto \
    go build -C "$GITHUB_ACTION_PATH" -o "$sweepplan" ./cmd/sweepplan
}

has_commit() {
  git cat-file -e "$1^{commit}" 2>/dev/null
}

# find_base sets base, and makes sure that the checkout has that commit.
find_base() {
  base=$(input base-ref)
  if [[ "$base" =~ ^[0-9a-f]{40,64}$ ]] && ! has_commit "$base"; then
    git fetch --quiet --no-tags origin "$base" ||
      fail "base-ref $base is gone, as after a force push, so the new entries are unknown; give a base that exists"
  fi
  # A checkout does not record which branch is the default, but the event does.
  if [[ -z "$base" && -n "$DEFAULT_BRANCH" ]]; then
    base="refs/remotes/origin/$DEFAULT_BRANCH"
    has_commit "$base" || fail "the checkout lacks the default branch; give actions/checkout fetch-depth: 0"
    if ! is_given head-ref && git merge-base --is-ancestor HEAD "$base"; then
      warn "the default branch already has this commit, so none of its committed entries is new; give base-ref"
    fi
  fi
}

# add_switches NAME... adds the flag of each input that is true.
add_switches() {
  local name
  for name in "$@"; do
    if is_given "$name"; then args+=("--$name"); fi
  done
}

# add_values NAME... adds the flag and value of each input that is not empty.
add_values() {
  local name
  for name in "$@"; do
    if [[ -n "$(input "$name")" ]]; then args+=("--$name=$(input "$name")"); fi
  done
}

# add_lists NAME... adds the flag and the words of each input that has any.
add_lists() {
  local name word
  local -a words
  for name in "$@"; do
    read -ra words <<<"$(input "$name" | tr ',\r\n' '   ')"
    for word in "${words[@]}"; do
      [[ "$word" != -* ]] || fail "a name in the input $name cannot start with a dash"
    done
    if ((${#words[@]} > 0)); then args+=("--$name" "${words[@]}"); fi
  done
}

add_revisions() {
  if [[ -n "$base" ]]; then args+=("--base-ref=$base"); fi
  add_values head-ref
}

add_change() {
  add_revisions
  add_switches trim-conc evals-only all-evals allow-removed
  add_values bind-command
}

add_stored_plan() {
  local path
  while IFS= read -r path; do
    # A path that starts with a dash must not pass for a flag.
    if [[ -n "$path" ]]; then args+=("${path/#-/./-}"); fi
  done <<<"$(input results)"
  add_lists skip-scenarios
  add_values plan
}

add_canary_and_priority() {
  add_switches canary
  if is_given priority; then
    args+=("--event-name=$GITHUB_EVENT_NAME")
    args+=("--queue-namespace=$GITHUB_RUN_ID:$GITHUB_RUN_ATTEMPT:$GITHUB_JOB:$GITHUB_ACTION")
    add_values policy labels-json criteria-json pr-number
  fi
}

# summarise adds the report of args to the step summary. It ignores a failure,
# which the run that decides the step's result reports.
summarise() {
  "$sweepplan" "${args[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
}

summarise_diff() {
  args=(diff --merge-base)
  add_revisions
  summarise
}

# output_jobs sets the outputs to the jobs of args, and adds them to the step summary.
output_jobs() {
  add_canary_and_priority
  add_values save-plan
  if [[ -n "$(input shards-dir)" ]]; then
    args+=(--format shards "--out=$(input shards-dir)")
  else
    args+=(--format github-output)
  fi
  "$sweepplan" "${args[@]}" --step-summary >>"$GITHUB_OUTPUT"
  is_given canary || echo 'canary-config=[]' >>"$GITHUB_OUTPUT"
}

# run_change checks a change and, for command: plan, outputs its jobs. The step
# summary has the findings, then the plan, then the changed points.
run_change() {
  local -i status=0
  find_base
  trap summarise_diff EXIT # The changed points are shown even if planning fails.

  args=(check --format github --step-summary)
  add_change
  add_switches strict
  add_values pr-number
  "$sweepplan" "${args[@]}" || status=$?

  args=(plan)
  add_change
  if [[ "$INPUT_COMMAND" == check ]] || ((status != 0)); then
    add_canary_and_priority
    summarise
    exit "$status"
  fi
  args+=(--metadata)
  add_switches allow-empty
  add_values fingerprint-command
  output_jobs
}

run_sweep() {
  args=(run --args-env INPUT_ARGS)
  add_values bind-command
  output_jobs
}

# output_stored_jobs COMMAND outputs the jobs of show or rerun.
output_stored_jobs() {
  args=("$1")
  add_stored_plan
  add_lists config-keys runner-type
  add_switches no-evals evals-only metadata
  output_jobs
}

run_verify() {
  args=(verify)
  add_stored_plan
  summarise
  add_switches strict
  "$sweepplan" "${args[@]}" --format summary
}

run_rerun() {
  args=(verify)
  add_stored_plan
  summarise
  output_stored_jobs rerun
}

# github.event.before is all zeros for a new branch, which has no earlier commit.
if [[ "$INPUT_BASE_REF" =~ ^0{40,64}$ ]]; then INPUT_BASE_REF=''; fi

check_inputs
build
case "$INPUT_COMMAND" in
  plan | check) run_change ;;
  sweep) run_sweep ;;
  show) output_stored_jobs show ;;
  verify) run_verify ;;
  rerun) run_rerun ;;
esac
