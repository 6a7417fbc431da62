version: "2"

run:
  relative-path-mode: wd

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        # These are bundled into package runtime, which can import almost nothing.
        pure:
          files: ["**/sched/settings/*.go", "**/sched/counters/*.go", "**/sched/topology/*.go", "!$test"]
          list-mode: strict
          deny:
            - pkg: $gostd
              desc: this package is bundled into the runtime, and imports nothing
        queue:
          files: ["**/sched/queue/*.go", "!$test"]
          list-mode: strict
          allow: ["github.com/magpie-sched/magpie/sched/host$"]
        core:
          files: ["**/sched/core/*.go", "!$test"]
          list-mode: strict
          allow: ["github.com/magpie-sched/magpie/sched/"]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # The runtime keeps pointers in integers, and its glue has to follow.
      - path: magpie-_
        linters: [govet]
        text: unsafeptr
      # The packages that the glue joins have Go's own comments.
      - path: magpie-_
        linters: [revive]
        text: package-comments
      # These are called for the time that they take.
      - linters: [staticcheck]
        text: "SA4017: (Burn|compute) "

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
