# Add to .gitlab-ci.yml, and commit a benchbook.json (`benchbook save`).
# Set the CI/CD variable BENCHBOOK_SOURCE to the git URL of benchbook.
benchmarks:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$BENCHBOOK_SOURCE" /tmp/benchbook
    - /tmp/benchbook/contrib/setup
    - cmake -S /tmp/benchbook -B /tmp/benchbook/build
    - cmake --build /tmp/benchbook/build --parallel
    - cmake --install /tmp/benchbook/build
  script:
    - git fetch --depth 1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - benchbook check --all --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --max-slowdown 5% -o check.html
  artifacts:
    when: always
    expose_as: Benchmarks
    paths: [check.html]
