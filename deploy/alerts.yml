# Prometheus rules for the workers. docs/operations.md says more about each remedy.
# They assume that Prometheus scrapes one deployment, which serves all five puzzles.
groups:
  - name: puzzleq
    rules:
      - alert: PuzzleqNoWorker
        expr: >-
          absent(puzzleq_partitions{puzzle="wallgrid"})
          or absent(puzzleq_partitions{puzzle="saper"})
          or absent(puzzleq_partitions{puzzle="diagonals"})
          or absent(puzzleq_partitions{puzzle="dice"})
          or absent(puzzleq_partitions{puzzle="ninja"})
          or sum by (puzzle) (puzzleq_partitions) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker runs {{ $labels.puzzle }}. Read the last line of a worker's log.

      - alert: PuzzleqNotReady
        expr: puzzleq_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A worker is not ready. Its log says whether it waits for Kafka or restores.

      - alert: PuzzleqBlocked
        expr: max by (puzzle) (puzzleq_blocked_seconds) > 60
        labels: {severity: critical}
        annotations:
          summary: An open transaction holds up {{ $labels.puzzle }}. `puzzleq status` names it.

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
