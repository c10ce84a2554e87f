# Prometheus rules for the workers and the gateway. docs/operations.md says more about each remedy.
# They assume that Prometheus scrapes one deployment. A puzzle, or the gateway, counts as deployed
# for 7 days after it was last scraped.
groups:
  - name: puzzleq
    rules:
      - alert: PuzzleqNoWorker
        expr: >-
          sum by (puzzle) (puzzleq_partitions) == 0
          or (count by (puzzle) (count_over_time(puzzleq_partitions[7d])) unless on (puzzle) puzzleq_partitions)
          or absent_over_time(puzzleq_partitions[7d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker runs {{ or $labels.puzzle "any puzzle" }}. Read the last line of a worker's log.

      - alert: PuzzleqNotReady
        expr: puzzleq_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A worker is not ready. Its log says whether it waits for Kafka or restores.

      # Each restart begins the wait of PuzzleqNotReady anew, so that alert misses these two.
      - alert: PuzzleqRestarts
        expr: >-
          changes(process_start_time_seconds[30m]) >= 3 and on (job, instance)
          (count_over_time(puzzleq_ready[30m]) or count_over_time(puzzleq_gateway_ready[30m]))
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} keeps restarting. Read the last line of its previous log.'

      - alert: PuzzleqDown
        expr: >-
          up == 0 and on (job, instance)
          (count_over_time(puzzleq_ready[7d]) or count_over_time(puzzleq_gateway_ready[7d]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} is down, or exits before it is scraped. Read its log.'

      - alert: PuzzleqBlocked
        expr: max by (puzzle) (puzzleq_blocked_seconds) > 60
        labels: {severity: critical}
        annotations:
          summary: An open transaction holds up {{ $labels.puzzle }}. `puzzleq status` names it.

      # The metric rises for a blocked partition too, which has the alert above.
      - alert: PuzzleqStuck
        expr: >-
          max by (puzzle) (puzzleq_stuck_seconds) > 25
          unless max by (puzzle) (puzzleq_blocked_seconds) > 0
        labels: {severity: critical}
        annotations:
          summary: A partition of {{ $labels.puzzle }} has jobs and gets nowhere. Run `puzzleq status`.

      - alert: PuzzleqUnsafeTopic
        expr: max(puzzleq_unsafe_topics) > 0
        labels: {severity: critical}
        annotations:
          summary: A topic's cleanup.policy would lose data. Keep the workers running, and run `puzzleq status`.

      - alert: PuzzleqLagGrows
        expr: deriv(sum by (puzzle) (puzzleq_lag)[5m:1m]) > 0 and sum by (puzzle) (puzzleq_lag) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Jobs for {{ $labels.puzzle }} come faster than they are run. Add workers.

      - alert: PuzzleqAborts
        expr: sum by (puzzle) (increase(puzzleq_aborts_total[10m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Transactions of {{ $labels.puzzle }} keep failing. The log names the cause.

      # A worker finds a loss as it starts, so the counter can be above 0 at its first scrape.
      - alert: PuzzleqJobsLost
        expr: >-
          sum by (puzzle) (increase(puzzleq_lost_jobs_total[1h])) > 0
          or sum by (puzzle) (puzzleq_lost_jobs_total unless puzzleq_lost_jobs_total offset 1h) > 0
        labels: {severity: critical}
        annotations:
          summary: Retention deleted unread jobs for {{ $labels.puzzle }}. Raise retention.ms.

      - alert: PuzzleqDeadLetters
        expr: sum by (puzzle) (increase(puzzleq_dead_letters_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: There are new dead letters for {{ $labels.puzzle }}. Run `puzzleq dead-letters`.

      - alert: PuzzleqQuotaNearlyFull
        expr: max by (puzzle) (puzzleq_capacity_used_ratio) > 0.8
        labels: {severity: warning}
        annotations:
          summary: A partition of {{ $labels.puzzle }} is nearly full. Delete idle grids.

      - alert: PuzzleqReceiptsNearlyFull
        expr: max by (puzzle) (puzzleq_receipts_used_ratio) > 0.8
        labels: {severity: warning}
        annotations:
          summary: Receipts of {{ $labels.puzzle }} nearly fill their quota. Raise --receipt-quota.

      - alert: PuzzleqNoGateway
        expr: count(count_over_time(puzzleq_gateway_ready[7d])) unless count(puzzleq_gateway_ready)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway runs. Read the last line of a gateway's log.

      - alert: PuzzleqGatewayNotReady
        expr: puzzleq_gateway_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Kafka does not answer a gateway. Check the cluster and the gateway's credentials.

      - alert: PuzzleqGatewayErrors
        expr: >-
          sum(rate(puzzleq_gateway_call_seconds_count{status=~"5.."}[5m]))
          / sum(rate(puzzleq_gateway_call_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the gateway's calls end in a 5xx. Run `puzzleq status`.
