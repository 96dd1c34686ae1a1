# Add to .gitlab-ci.yml, fill in BENCHBOOK_SOURCE, and commit a benchbook.json (`benchbook save`).
# benchbook's docs/recipes.md is the manual.

# This puts the jobs that have no rules into the merge request's pipeline too. Without it the job
# below would be alone there, and "Pipelines must succeed" would ignore your tests.
# A job with `rules` or `only` of its own must itself allow merge requests.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

benchmarks:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The git URL of benchbook. A fork's pipeline would not get a variable from the settings.
    BENCHBOOK_SOURCE: ""
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "${BENCHBOOK_SOURCE:?fill it in}" /tmp/benchbook
    - /tmp/benchbook/contrib/setup
    - cmake -S /tmp/benchbook -B /tmp/benchbook/build
    - cmake --build /tmp/benchbook/build --parallel "$(nproc)"
    - cmake --install /tmp/benchbook/build
  script:
    # The history, for the base and the commits' trailers.
    - |
      if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
        git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$CI_COMMIT_SHA"
      fi
    # Bring back the trailers that a train has squashed away. This changes no file.
    - |
      if [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]; then
        git fetch --quiet --no-tags --no-recurse-submodules origin "$CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"
        git -c user.name=benchbook -c user.email=benchbook@localhost \
          merge --quiet --no-edit --strategy ours FETCH_HEAD
      fi
    # The first variable is set only for merged results and trains: it is what was merged into.
    - benchbook check --all --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:?}}..." -o check.html
  artifacts:
    when: always
    expose_as: Benchmarks
    paths: [check.html]
