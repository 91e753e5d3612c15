version: 1
name: spark
operator: Spark Operator
source: >-
  Only the SparkApplication type, at commit 07f3cecdbf9a.
kinds:
  - match: { group: sparkoperator.k8s.io, kinds: [SparkApplication] }
    status:
      run: true
      state:
        field: status.applicationState.state
        ready: [COMPLETED]
        progressing: [SUBMITTED, PENDING_RERUN, INVALIDATING, SUCCEEDING]
        # It runs for as long as its work takes.
        waiting: [RUNNING]
        failed: [FAILED, FAILING, SUBMISSION_FAILED]
        partial: true
