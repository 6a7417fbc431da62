version: 1
about: One goroutine applies every write, beside saturating reads that do not need it
warmup: 200ms
duration: 1s
channels: {proposals: 256}
goroutines:
  main: [go apply, go writer 32, go reader 32]
  apply:
    - repeat forever: [recv proposals, cpu 400us, reply, count]
  writer:
    - repeat forever: [net exp 100us, cpu 10us, call proposals, done]
  reader:
    - repeat forever: [net exp 100us, cpu 50us, done]
