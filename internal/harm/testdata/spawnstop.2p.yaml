version: 1
about: A spawner starts CPU-bound workers, and must run again to stop them
warmup: 200ms
duration: 3s
channels: {running: unbounded}
goroutines:
  main:
    - repeat forever: [send running, go worker 200, sleep 50ms, recv running, wait, done]
  worker:
    - repeat forever while running: [cpu 500us, count]
