# Copy to .github/workflows/benchmarks.yml, and commit a benchbook.json (`benchbook save`).
# Set the repository variable BENCHBOOK_SOURCE to the git URL of benchbook.
name: Benchmarks

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # HEAD merges the pull request into HEAD^, its target

      - name: Install benchbook
        env:
          SOURCE: ${{ vars.BENCHBOOK_SOURCE }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/benchbook"
          cd "$RUNNER_TEMP/benchbook"
          contrib/setup
          cmake -S . -B build
          cmake --build build --parallel
          sudo cmake --install build

      - name: Let benchbook mount each side at the work tree's own path
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Measure beside the target branch
        run: benchbook check --all --against HEAD^ --max-slowdown 5% -o "$RUNNER_TEMP/check.md"

      - name: Publish the result
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          FROM_FORK: ${{ github.event.pull_request.head.repo.fork }}
        run: |
          report=$RUNNER_TEMP/check.md
          [ -f "$report" ] || exit 0
          cat "$report" >> "$GITHUB_STEP_SUMMARY"
          # The token of a pull request from a fork cannot comment.
          [ "$FROM_FORK" = true ] ||
            gh pr comment "$NUMBER" --edit-last --body-file "$report" ||
            gh pr comment "$NUMBER" --body-file "$report"
