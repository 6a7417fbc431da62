version: 1
about: Goroutines exchange messages beside one Gosched loop for each P
warmup: 30ms
duration: 100ms
channels: {messages: 0}
goroutines:
  main: [go poller P, go server 2, go client 2]
  poller:
    - repeat forever: [cpu 1us, yield]
  server:
    - repeat forever: [recv messages, cpu 2us, reply]
  client:
    - repeat forever: [cpu 2us, call messages, done]
