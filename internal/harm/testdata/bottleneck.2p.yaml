version: 1
about: Saturating requests feed an unbounded queue with one consumer, as finalizers do
warmup: 200ms
duration: 1s
channels: {pending: unbounded of 10KiB}
goroutines:
  main: [go consumer, go client 32]
  consumer:
    - repeat forever: [recv pending, cpu 60us, count]
  client:
    - repeat forever: [net exp 100us, cpu 100us, send pending, done]
