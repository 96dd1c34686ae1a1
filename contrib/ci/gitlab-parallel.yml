# In place of gitlab-ci.yml, for a suite that is too long for one job. Add to .gitlab-ci.yml, fill in
# BENCHBOOK_SOURCE, and commit a benchbook.json. benchbook's docs/machines.md is the manual.

# This puts the jobs that have no rules into the merge request's pipeline too. Without it the jobs
# below would be alone there, and "Pipelines must succeed" would ignore your tests.
# A job with `rules` or `only` of its own must itself allow merge requests.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

.benchbook:
  image: debian:12
  variables:
    # The git URL of benchbook. A fork's pipeline would not get a variable from the settings.
    BENCHBOOK_SOURCE: ""
    SHARDS: "4" # as many as `parallel` below
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "${BENCHBOOK_SOURCE:?fill it in}" /tmp/benchbook
    - /tmp/benchbook/contrib/setup
    - cmake -S /tmp/benchbook -B /tmp/benchbook/build
    - cmake --build /tmp/benchbook/build --parallel "$(nproc)"
    - cmake --install /tmp/benchbook/build

.benchbook-history: &benchbook-history
  # The history, for the base and the commits' trailers.
  - |
    if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
      git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$CI_COMMIT_SHA"
    fi
  # Bring back the trailers that a train has squashed away. This changes no file.
  - |
    if [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]; then
      git fetch --quiet --no-tags --no-recurse-submodules origin "$CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"
      date=$(git log -1 --format=%cI) # so that every job makes the same commit
      GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date \
        git -c user.name=benchbook -c user.email=benchbook@localhost \
        merge --quiet --message Trailers --strategy ours FETCH_HEAD
    fi

benchmark-shards:
  extends: .benchbook
  parallel: 4
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - *benchbook-history
    # The first variable is set only for merged results and trains: it is what was merged into.
    - benchbook check --all --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:?}}..." --shard "$CI_NODE_INDEX/$SHARDS"
  after_script:
    - benchbook export -o "benchbook-shard-$CI_NODE_INDEX.jsonl"
  artifacts:
    when: always
    paths: [benchbook-shard-*.jsonl]

benchmarks:
  extends: .benchbook
  needs: [benchmark-shards]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  script:
    - *benchbook-history
    - |
      for export in benchbook-shard-*.jsonl; do
        benchbook import "$export" || true # the check names the shards that are missing
      done
    - benchbook check --shards "$SHARDS" -o check.html
  artifacts:
    when: always
    expose_as: Benchmarks
    paths: [check.html]
