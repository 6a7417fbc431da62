version: 1
about: Goroutines that become runnable while a P has no work
params: {stream: burst, duration: 200ms}
duration: $duration
channels: {ping: 1, pong: 1, run_on: 1}
heap: 32MiB
goroutines:
  main: [go $stream]

  # One call site blocks after nearly every wake-up, and now and then runs on.
  mispredicted_wake: [go receiver, repeat forever: [cpu 1us, send ping, repeat 1 while run_on: [recv run_on, cpu 10ms], recv pong]]
  receiver: [repeat forever: [repeat 100: [recv ping, cpu 1us, send pong], recv ping, send run_on, send pong]]

  # The only busy P would run the timer or poll by itself, but runs on.
  timer: [go sleeper, go worker]
  sleeper: [repeat forever: [sleep 2ms..4ms]]
  network: [go reader, go worker]
  reader: [repeat forever: [request 2ms..4ms]]
  worker: [repeat forever: [repeat 20: [net 300us, cpu 5us], net 300us, cpu 10ms]]

  # A loop's children are too short to steal, and then the spawner runs on.
  tiny_spawns: [repeat forever: [go tiny 200, wait, go tiny 20, cpu 10ms, wait]]
  tiny: [cpu 100ns]
  burst: [repeat forever: [go job 4*P, wait, sleep 1ms]]
  job: [cpu 5ms]
  syscalls: [go caller P]
  caller: [repeat forever: [go tiny, syscall 5ms, cpu 1ms]]
  collector: [go burst, repeat forever: [gc, sleep 10ms]]

  # Under asyncpreemptoff, nothing preempts the loop, and no other P steals.
  stuck_p: [go yielder P, sleep 5ms, go stranded 4, spin 1s]
  yielder: [repeat forever: [cpu 100us, yield]]
  stranded: [cpu 1us]
