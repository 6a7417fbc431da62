version: 1
about: A loop polls with a short sleep in an otherwise idle process
warmup: 100ms
duration: 1s
goroutines:
  main:
    - repeat forever: [sleep 50us]
