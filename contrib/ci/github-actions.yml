# Copy to .github/workflows/benchmarks.yml, fill in BENCHBOOK_SOURCE, and commit a benchbook.json
# (`benchbook save`). benchbook's docs/recipes.md is the manual.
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

jobs:
  benchmarks:
    runs-on: ubuntu-24.04
    env:
      # The git URL of benchbook. Pull requests from forks would not get a repository variable.
      BENCHBOOK_SOURCE: ""
    steps:
      - uses: actions/checkout@v4

      - name: Install benchbook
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

      - name: Fetch the history, for the base and the commits' trailers
        run: |
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$GITHUB_SHA"
          fi

      - name: Bring back the trailers that a queue has squashed away
        if: github.event_name == 'merge_group'
        run: |
          entry=${GITHUB_REF##*/pr-} # gh-readonly-queue/TARGET/pr-NUMBER-SHA
          git fetch --quiet --no-tags --no-recurse-submodules origin "refs/pull/${entry%%-*}/head"
          git -c user.name=benchbook -c user.email=benchbook@localhost \
            merge --quiet --no-edit --strategy ours FETCH_HEAD # changes no file

      - name: Measure beside the base
        env:
          QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        # A pull request is merged into its first parent. The event's base.sha can be older.
        run: |
          base=${QUEUE_BASE:-$(git rev-parse "$GITHUB_SHA^1")}
          benchbook check --all --against "$base..." -o "$RUNNER_TEMP/check.md"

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
