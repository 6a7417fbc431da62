version: 1
about: One measured stream of work beside a load
params: {stream: none, load: none, start: 1ms, warmup: 100ms, duration: 1s, heap: 4MiB, gap: 1ms, work: 100us}
warmup: $warmup
duration: $duration
heap: $heap
channels: {ping: 0, pong: 0, jobs: 0, herd: 0}
goroutines:
  main: [go $stream, sleep $start, go $load]
  none: [cpu 1us]

  # Streams.
  hog_per_p: [go measured_hog P]
  measured_hog: [repeat forever: [cpu 1s]]
  requests: [go request P]
  ten_connections: [go request 10]
  request: [repeat forever: [request 3ms..7ms, done, cpu 20us]]
  timeouts: [go timeout P]
  timeout: [repeat forever: [timer 3ms..7ms, done, cpu 20us]]
  long_request: [repeat forever: [request 30ms..50ms, cpu 3ms, done]]
  lock_waiters: [go lock_holder, go lock_waiter]
  lock_holder: [repeat forever: [sleep 20ms..40ms, lock cache: [cpu 3ms]]]
  lock_waiter: [repeat forever: [request 1ms..5ms, lock cache: [cpu 5us], done]]
  clients: [go client 2*P]
  client: [repeat forever: [net $gap, cpu $work]]
  background_hog: [background, repeat forever: [cpu 1s]]
  victims: [go sleeper, go yielder, go background_hog, go recursion]
  sleeper: [repeat forever: [sleep 50ms, go none, go none, wait]]
  yielder: [repeat forever: [cpu 500us, yield]]
  recursion: [repeat forever: [go branch, wait, sleep 50ms]]
  branch: [go branch 2 depth 2, cpu 10us, wait]

  # CPU-bound loads.
  hogs: [go hog 2*P]
  hog: [repeat forever: [cpu 1s]]
  global_hogs: [go global_hog P/2]
  global_hog: [yield, repeat forever: [cpu 1s]]
  producers: [go consumer P, go producer 2*P]
  producer: [repeat forever: [cpu 4ms, send jobs]]
  consumer: [repeat forever: [recv jobs]]
  pool_on_channel: [go dispatcher, go channel_worker 8*P]
  dispatcher: [repeat forever: [send jobs]]
  channel_worker: [repeat forever: [recv jobs, cpu 2ms]]
  pool_on_timer: [go timer_worker 8*P]
  timer_worker: [repeat forever: [sleep 20us, cpu 2ms]]
  pool_on_syscall: [go syscall_worker 8*P]
  syscall_worker: [repeat forever: [syscall 50us, cpu 2ms]]
  collector: [repeat forever: [gc, sleep 150ms]]

  # Bursts of 1,000 goroutines, from one event.
  herd: [go listener 1000, repeat forever: [sleep 300ms/P, repeat 1000: [send herd]]]
  listener: [repeat forever: [recv herd, cpu 100us]]
  fan_out: [repeat forever: [request 300ms/P, go piece 1000, wait]]
  piece: [cpu $work]

  # Short work that saturates every P.
  network: [go connection 32*P]
  connection: [repeat forever: [net 100us, cpu $work]]
  timers: [go ticker 32*P]
  ticker: [repeat forever: [sleep 100us, cpu $work]]
  channels: [go pinger 8*P, go ponger 8*P]
  pinger: [repeat forever: [cpu $work, send ping, recv pong]]
  ponger: [repeat forever: [recv ping, cpu $work, send pong]]
  spawns: [go spawner 16*P]
  spawner: [repeat forever: [go piece 2, wait]]

  # Endless supplies of new goroutines.
  chains: [go link 4*P]
  link: [cpu $work, go link]
  tree: [go tree 2 depth 30, cpu $work, wait]
  everything: [go hogs, go chains, go clients, go producers]
