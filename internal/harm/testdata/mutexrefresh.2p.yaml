version: 1
about: A refresher computes while it holds a mutex that readers need, beside batch jobs
warmup: 200ms
duration: 4s
goroutines:
  main: [go refresher, go reader 4, go worker 48]
  refresher:
    - repeat forever: [sleep 20ms, lock cache: [cpu 8ms], count]
  reader:
    - repeat forever: [sleep 2ms, begin, lock cache: [cpu 1us], done]
  worker:
    - repeat forever: [cpu 5ms, count, net 2ms]
