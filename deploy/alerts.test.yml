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
      - {series: 'puzzleq_stuck_seconds{puzzle="ninja"}', values: 12x30}
      - {series: puzzleq_unsafe_topics, values: 0x30}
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
      - {series: 'puzzleq_partitions{puzzle="ninja"}', values: 6x10 stale}
      - {series: puzzleq_ready, values: 1x20 0x9}
      - {series: 'puzzleq_blocked_seconds{puzzle="dice"}', values: 0+60x30}
      - {series: 'puzzleq_stuck_seconds{puzzle="dice"}', values: 0+60x30}
      - {series: 'puzzleq_stuck_seconds{puzzle="wallgrid"}', values: 0x29 28}
      - {series: 'puzzleq_blocked_seconds{puzzle="wallgrid"}', values: 0x30}
      - {series: puzzleq_unsafe_topics, values: 0x29 1}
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
          - {labels: '{alertname="PuzzleqStuck", puzzle="wallgrid"}', value: 1}
          - {labels: '{alertname="PuzzleqUnsafeTopic"}', value: 1}
          - {labels: '{alertname="PuzzleqLagGrows", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqAborts", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqJobsLost", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqDeadLetters", puzzle="dice"}', value: 1}
          - {labels: '{alertname="PuzzleqQuotaNearlyFull", puzzle="wallgrid"}', value: 1}
          - {labels: '{alertname="PuzzleqReceiptsNearlyFull", puzzle="wallgrid"}', value: 1}

  - name: one puzzle is a whole deployment, and needs no gateway
    interval: 1m
    input_series:
      - {series: 'puzzleq_partitions{puzzle="wallgrid"}', values: 6x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: no puzzle at all is not
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="PuzzleqNoWorker"}', value: 1}]

  - name: a process that keeps restarting or stays down is named, and one restart is not
    interval: 1m
    input_series:
      - {series: 'puzzleq_partitions{puzzle="wallgrid"}', values: 6x30}
      - {series: 'puzzleq_ready{instance="upgraded"}', values: 1x30}
      - {series: 'process_start_time_seconds{instance="upgraded"}', values: 1x20 2x9}
      - {series: 'up{instance="upgraded"}', values: 1x20 0 1x8}
      - {series: 'puzzleq_ready{instance="crashing"}', values: 1x20 stale _ 1 stale 1 stale _ 1 stale}
      - {series: 'process_start_time_seconds{instance="crashing"}', values: 1x20 stale _ 2 stale 3 stale _ 4 stale}
      - {series: 'puzzleq_ready{instance="refusing"}', values: 1x10 stale}
      - {series: 'up{instance="refusing"}', values: 1x10 0x19}
      - {series: 'puzzleq_gateway_ready{instance="gateway"}', values: 1x30}
      - {series: 'process_start_time_seconds{instance="gateway"}', values: 0+1x30}
      - {series: 'process_start_time_seconds{instance="not ours"}', values: 0+1x30}
      - {series: 'up{instance="not ours"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="PuzzleqRestarts", instance="crashing"}', value: 1}
          - {labels: '{alertname="PuzzleqRestarts", instance="gateway"}', value: 1}
          - {labels: '{alertname="PuzzleqDown", instance="refusing"}', value: 1}

  - name: a gateway is well, then fails its calls, then is not ready, then is gone
    interval: 1m
    input_series:
      - {series: 'puzzleq_partitions{puzzle="dice"}', values: 6x90}
      - {series: puzzleq_gateway_ready, values: 1x45 0x14 stale}
      - {series: 'puzzleq_gateway_call_seconds_count{status="200"}', values: 0+100x30 3000x30 stale}
      - {series: 'puzzleq_gateway_call_seconds_count{status="404"}', values: 0+100x30 3000x30 stale}
      - {series: 'puzzleq_gateway_call_seconds_count{status="504"}', values: 0+1x15 100+50x14 800x30 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="PuzzleqGatewayErrors"}', value: 1}]
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples: [{labels: '{alertname="PuzzleqGatewayNotReady"}', value: 1}]
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples: [{labels: '{alertname="PuzzleqNoGateway"}', value: 1}]
