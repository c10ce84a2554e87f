# Run by deploy/check.
rule_files: [alerts.yml]
tests:
  - name: a healthy worker raises nothing
    interval: 1m
    input_series:
      - {series: 'puzzleq_partitions{puzzle="wallgrid"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="saper"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="diagonals"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="dice"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="ninja"}', values: 6x30}
      - {series: puzzleq_ready, values: 1x28 0 0}
      - {series: 'puzzleq_blocked_seconds{puzzle="dice"}', values: 5x30}
      - {series: 'puzzleq_lag{puzzle="dice"}', values: 9000-100x30}
      - {series: 'puzzleq_lag{puzzle="ninja"}', values: 0+1x30}
      - {series: 'puzzleq_aborts_total{puzzle="dice"}', values: 0x25 3x4}
      - {series: 'puzzleq_lost_jobs_total{puzzle="dice"}', values: 0x30}
      - {series: 'puzzleq_dead_letters_total{puzzle="dice"}', values: 4x30}
      - {series: 'puzzleq_capacity_used_ratio{puzzle="wallgrid"}', values: 0.7x30}
      - {series: 'puzzleq_receipts_used_ratio{puzzle="wallgrid"}', values: 0.7x30}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'puzzleq_partitions{puzzle="wallgrid"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="saper"}', values: 0x30}
      - {series: 'puzzleq_partitions{puzzle="diagonals"}', values: 6x30}
      - {series: 'puzzleq_partitions{puzzle="dice"}', values: 6x30}
      - {series: puzzleq_ready, values: 1x20 0x9}
      - {series: 'puzzleq_blocked_seconds{puzzle="dice"}', values: 0+60x30}
      - {series: 'puzzleq_lag{puzzle="dice"}', values: 0+500x30}
      - {series: 'puzzleq_aborts_total{puzzle="dice"}', values: 0+2x30}
      - {series: 'puzzleq_lost_jobs_total{puzzle="dice"}', values: 7x30}
      - {series: 'puzzleq_dead_letters_total{puzzle="dice"}', values: 0x20 1x9}
      - {series: 'puzzleq_capacity_used_ratio{puzzle="wallgrid"}', values: 0.9x30}
      - {series: 'puzzleq_receipts_used_ratio{puzzle="wallgrid"}', values: 0.9x30}
    promql_expr_test:
      - expr: count by (alertname, puzzle) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="PuzzleqNoWorker", puzzle="ninja"}', value: 1}
          - {labels: '{alertname="PuzzleqNoWorker", puzzle="saper"}', value: 1}
          - {labels: '{alertname="PuzzleqNotReady"}', value: 1}
          - {labels: '{alertname="PuzzleqBlocked", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqLagGrows", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqAborts", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqJobsLost", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqDeadLetters", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqQuotaNearlyFull", puzzle="wallgrid"}', value: 1}
          - {labels: '{alertname="PuzzleqReceiptsNearlyFull", puzzle="wallgrid"}', value: 1}
