version: 1
about: Jobs that each retain a working set, beside an idle ticker
goroutines:
  main: [go ticker, sleep 30ms, go job 800, wait]
  ticker:
    - repeat 160: [timer 10ms]
  job:
    - retain 1MiB: [cpu 4ms]
    - count
