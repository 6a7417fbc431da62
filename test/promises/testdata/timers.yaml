version: 1
about: A loop of sleeps in a process that is otherwise idle
params: {sleep: 1ms}
duration: 500ms
goroutines:
  main: [repeat forever: [timer $sleep, done]]
