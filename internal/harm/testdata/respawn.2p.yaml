version: 1
about: State machines that start their next step with a go statement; each is a stream, so starvation shows
warmup: 200ms
duration: 1s
goroutines:
  main:
    - go chain1
    - go chain2
    - go chain3
    - go chain4
    - go chain5
    - go chain6
    - go chain7
    - go chain8
    - go chain9
    - go chain10
    - go chain11
    - go chain12
    - go chain13
    - go chain14
    - go chain15
    - go chain16
    - go chain17
    - go chain18
    - go chain19
    - go chain20
    - go chain21
    - go chain22
    - go chain23
    - go chain24
    - go chain25
    - go chain26
    - go chain27
    - go chain28
    - go chain29
    - go chain30
  chain1: [cpu 50us, done, go chain1]
  chain2: [cpu 50us, done, go chain2]
  chain3: [cpu 50us, done, go chain3]
  chain4: [cpu 50us, done, go chain4]
  chain5: [cpu 50us, done, go chain5]
  chain6: [cpu 50us, done, go chain6]
  chain7: [cpu 50us, done, go chain7]
  chain8: [cpu 50us, done, go chain8]
  chain9: [cpu 50us, done, go chain9]
  chain10: [cpu 50us, done, go chain10]
  chain11: [cpu 50us, done, go chain11]
  chain12: [cpu 50us, done, go chain12]
  chain13: [cpu 50us, done, go chain13]
  chain14: [cpu 50us, done, go chain14]
  chain15: [cpu 50us, done, go chain15]
  chain16: [cpu 50us, done, go chain16]
  chain17: [cpu 50us, done, go chain17]
  chain18: [cpu 50us, done, go chain18]
  chain19: [cpu 50us, done, go chain19]
  chain20: [cpu 50us, done, go chain20]
  chain21: [cpu 50us, done, go chain21]
  chain22: [cpu 50us, done, go chain22]
  chain23: [cpu 50us, done, go chain23]
  chain24: [cpu 50us, done, go chain24]
  chain25: [cpu 50us, done, go chain25]
  chain26: [cpu 50us, done, go chain26]
  chain27: [cpu 50us, done, go chain27]
  chain28: [cpu 50us, done, go chain28]
  chain29: [cpu 50us, done, go chain29]
  chain30: [cpu 50us, done, go chain30]
