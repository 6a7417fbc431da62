version: 1
about: Writers wait for one goroutine that flushes their batch
warmup: 50ms
duration: 200ms
channels: {log: 256}
goroutines:
  main: [go batcher, go writer 200]
  batcher:
    - repeat forever: [recv log, repeat 255 while log: [recv log], cpu 20us, syscall 50us, reply]
  writer:
    - repeat forever: [cpu 3us, lock log: [cpu 1us], call log, done]
