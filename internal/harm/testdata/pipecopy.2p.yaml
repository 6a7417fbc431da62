version: 1
about: Two goroutines hand chunks over an unbuffered channel, beside a repeating fan-out
warmup: 200ms
duration: 1500ms
channels: {pipe: 0}
goroutines:
  main: [go fanout, sleep 50ms, go writer, go reader]
  fanout:
    - repeat forever: [go job 100, wait]
  job: [cpu 1ms, count]
  writer:
    - repeat forever: [cpu 300us, call pipe]
  reader:
    - repeat forever: [recv pipe, reply, cpu 300us, done]
