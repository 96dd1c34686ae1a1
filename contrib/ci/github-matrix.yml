# In place of github-actions.yml, for a suite that is too long for one job. Copy to
# .github/workflows/benchmarks.yml, fill in BENCHBOOK_SOURCE, commit a benchbook.json, and make the
# job "benchmarks" required. benchbook's docs/machines.md is the manual.
name: Benchmarks

on:
  pull_request:
  merge_group: # or a merge queue would wait in vain for this check

permissions:
  contents: read
  pull-requests: write

concurrency: # so that an older run never overwrites the comment of a newer one
  group: ${{ github.workflow }} ${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # The git URL of benchbook. Pull requests from forks would not get a repository variable.
  BENCHBOOK_SOURCE: ""
  SHARDS: 4 # as many as the matrix has

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4

      - &install
        name: Install benchbook
        run: |
          git clone --depth 1 "${BENCHBOOK_SOURCE:?fill it in}" "$RUNNER_TEMP/benchbook"
          cd "$RUNNER_TEMP/benchbook"
          contrib/setup
          cmake -S . -B build
          cmake --build build --parallel "$(nproc)"
          sudo cmake --install build

      - name: Allow mount namespaces
        run: |
          sudo -n sysctl kernel.apparmor_restrict_unprivileged_userns=0 ||
            echo "Left as it is. Without mount namespaces, the base runs at a scratch path."

      - &history
        name: Fetch the history, for the base and the commits' trailers
        run: |
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$GITHUB_SHA"
          fi

      - &trailers
        name: Bring back the trailers that a queue has squashed away
        if: github.event_name == 'merge_group'
        run: |
          entry=${GITHUB_REF##*/pr-} # gh-readonly-queue/TARGET/pr-NUMBER-SHA
          git fetch --quiet --no-tags --no-recurse-submodules origin "refs/pull/${entry%%-*}/head"
          date=$(git log -1 --format=%cI) # so that every job makes the same commit
          GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date \
            git -c user.name=benchbook -c user.email=benchbook@localhost \
            merge --quiet --message Trailers --strategy ours FETCH_HEAD # changes no file

      - name: Measure beside the base
        env:
          QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        # A pull request is merged into its first parent. The event's base.sha can be older.
        run: |
          base=${QUEUE_BASE:-$(git rev-parse "$GITHUB_SHA^1")}
          benchbook check --all --against "$base..." --shard "$SHARD/$SHARDS"

      # An artifact, since the token of a pull request from another repository cannot push.
      - name: Export the result
        if: ${{ !cancelled() }}
        run: benchbook export -o "$RUNNER_TEMP/shard-$SHARD.jsonl"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: benchbook-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.jsonl
          overwrite: true # when the job is run again

  benchmarks:
    needs: shard
    if: ${{ always() }} # a required job that is skipped counts as passed
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - *install
      - *history
      - *trailers

      - uses: actions/download-artifact@v4
        with:
          pattern: benchbook-shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards

      - name: Judge the shards together
        run: |
          for export in "$RUNNER_TEMP"/shards/*.jsonl; do
            benchbook import "$export" || true # the check names the shards that are missing
          done
          benchbook check --shards "$SHARDS" -o "$RUNNER_TEMP/check.md"

      - name: Write the summary
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: |
          report=$RUNNER_TEMP/check.md
          run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          # Or the comment of an earlier push would stand for this one.
          [ -s "$report" ] || echo "**The benchmarks could not be checked.** See the log." >"$report"
          cat "$report" >>"$GITHUB_STEP_SUMMARY"
          {
            # GitHub refuses a comment of more than 65536 characters.
            LC_ALL=C awk '(size += length + 1) > 60000 { print "\n(cut short)"; exit } 1' "$report"
            printf '\n[Log and full report](%s)\n' "$run"
          } >"$RUNNER_TEMP/comment.md"

      - name: Post or update the comment
        # The token of a pull request from another repository cannot comment.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARKER: <!-- benchbook ${{ github.workflow }}/${{ github.job }}/${{ strategy.job-index }} -->
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          body=$MARKER$'\n\n'$(cat "$RUNNER_TEMP/comment.md")
          ours=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[]
            | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER)))
            | .id' | tail -n 1)
          if [ -n "$ours" ]; then
            gh api --silent --method PATCH "$issues/comments/$ours" --raw-field "body=$body"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --raw-field "body=$body"
          fi
