# A merge-request gate and a nightly job. Copy this file to .gitlab-ci.yml and nightly.sh into ci/, and
# add a pipeline schedule. The runner needs opgauge and a home folder that lasts. `make` stands for
# whatever builds your libmine.so.
gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - mkdir old && git archive "$CI_MERGE_REQUEST_DIFF_BASE_SHA" | tar -x -C old
    - make -C old && make
    - opgauge run gate.yaml --backend old=old/libmine.so --backend new=./libmine.so --out gate
  artifacts:
    when: always
    paths: [gate/report.html]
    reports: {junit: gate/junit.xml}

nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - make
    - ci/nightly.sh "$HOME/opgauge-runs" publish gate.yaml --backend ./libmine.so --tag "commit=$CI_COMMIT_SHA"
  artifacts:
    when: always
    paths: [publish]
    reports: {junit: publish/junit.xml}
