version: 1
about: Workers whose system calls are CPU-bound, as reads from the page cache are
warmup: 200ms
duration: 1s
goroutines:
  main: [go reader 32]
  reader:
    - repeat forever: [cgo 60us, cpu 5us, done]
