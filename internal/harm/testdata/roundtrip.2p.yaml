version: 1
about: Writers wait for one goroutine that makes a network round trip for each batch
warmup: 50ms
duration: 200ms
channels: {log: 256}
goroutines:
  main: [go batcher, go writer 16]
  batcher:
    - repeat forever: [recv log, repeat 255 while log: [recv log], cpu 20us, net 50us, reply]
  writer:
    - repeat forever: [cpu 15us, lock log: [cpu 1us], call log, done]
