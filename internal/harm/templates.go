package harm

import (
	"math"
	"strconv"
)

// A template is a pattern that real programs have, as fragments of a workload file.
type template struct {
	demand                 demand
	start, channels, kinds string
	sample                 func(*sampler)
}

// A demand says how much CPU time a template can use.
type demand uint8

const (
	limited    demand = iota // less than all the Ps
	adjustable               // follows sampler.saturated
	unlimited                // all that it can get
)

var templates = map[string]template{
	"open": {
		demand: limited, start: "go @ $connections",
		kinds: `
  @: [repeat forever: [request exp $gap, cpu exp $work, done]]`,
		sample: func(s *sampler) {
			s.setTime("gap", s.drawCountPerP("connections", 2, 40)*s.drawAnyTime("work")/s.drawOpenLoad())
		},
	},
	"server": {
		demand: limited, start: "go @_listener $listeners",
		kinds: `
  @_listener: [repeat forever: [request exp $gap, go @]]
  @: [retain $size: [cpu $work/2, net exp $backend, cpu $work/2], done]`,
		sample: func(s *sampler) {
			s.setTime("gap", s.drawCountPerP("listeners", 0.25, 2)*s.drawAnyTime("work")/s.drawOpenLoad())
			s.setTime("backend", s.drawLogUniform(100, 5000))
			s.setChoice("size", "4KiB", "32KiB", "256KiB")
		},
	},
	"closed": {
		demand: adjustable, start: "go @ $clients",
		kinds: `
  @: [repeat forever: [net exp $think, retain $size: [cpu exp $work], done]]`,
		sample: func(s *sampler) {
			s.drawThinkTime(s.drawCountPerP("clients", 2, 48) * s.drawAnyTime("work"))
			s.setChoice("size", "4KiB", "64KiB", "1MiB")
		},
	},
	"pipeline": {
		demand: unlimited, start: "go @_source $width, go @_stage $width, go @_sink", channels: "@_in: $capacity of 32KiB, @_out: $capacity of 32KiB",
		kinds: `
  @_source: [repeat forever: [cpu $produce, send @_in, count]]
  @_stage: [repeat forever: [recv @_in, cpu $work, send @_out, count]]
  @_sink: [repeat forever: [recv @_out, cpu 2us, done]]`,
		sample: func(s *sampler) {
			s.drawCountPerP("width", 0.2, 2)
			s.drawShortTime("produce")
			s.drawAnyTime("work")
			s.setChoice("capacity", "0", "0", "1", "16", "256")
		},
	},
	"groupcommit": {
		demand: adjustable, start: "go @_batcher, go @ $clients", channels: "@: 4096",
		kinds: `
  @_batcher: [repeat forever: [recv @, repeat $limit while @: [recv @], cpu $overhead, $flush $latency, reply]]
  @: [repeat forever: [$pause exp $think, cpu $work, call @, done]]`,
		sample: func(s *sampler) {
			s.drawThinkTime(s.drawCountPerP("clients", 4, 100) * s.drawShortTime("work"))
			s.setChoice("pause", "net", "net", "sleep")
			sampleBatcher(s)
		},
	},
	"batcher": {
		demand: unlimited, start: "go @_batcher, go @ $producers", channels: "@: $capacity of 1KiB",
		kinds: `
  @_batcher: [repeat forever: [recv @, repeat $limit while @: [recv @], cpu $overhead, $flush $latency]]
  @: [repeat forever: [cpu $work, send @, done]]`,
		sample: func(s *sampler) {
			s.drawCountPerP("producers", 1, 32)
			s.drawShortTime("work")
			s.setChoice("capacity", "16", "256", "4096")
			sampleBatcher(s)
		},
	},
	"eventloop": {
		demand: adjustable, start: "go @_loop, go @ $clients", channels: "@: $capacity",
		kinds: `
  @_loop: [repeat forever: [recv @, cpu $apply, reply, count]]
  @: [repeat forever: [net exp $think, cpu $work, call @, done]]`,
		sample: func(s *sampler) {
			work := s.drawShortTime("work")
			apply := s.setTime("apply", work*s.drawLogUniform(0.2, 8)/s.procs)
			s.drawThinkTime(s.drawCountPerP("clients", 2, 32) * (work + apply))
			s.setChoice("capacity", "0", "16", "256")
		},
	},
	"lock": {
		demand: adjustable, start: "go @_refresher, go @ $clients",
		kinds: `
  @_refresher: [repeat forever: [sleep $period, lock @: [cpu $refresh], count]]
  @: [repeat forever: [net exp $think, cpu $work, lock @: [cpu $hold], done]]`,
		sample: func(s *sampler) {
			work := s.drawShortTime("work")
			hold := s.setTime("hold", work*s.drawLogUniform(0.02, 1)/s.procs)
			s.drawThinkTime(s.drawCountPerP("clients", 1, 32) * (work + hold))
			s.setTime("period", s.setTime("refresh", s.drawLogUniform(200, 10_000))*s.drawLogUniform(5, 50))
		},
	},
	"fanout": {
		demand: adjustable, start: "go @_parent $parents",
		kinds: `
  @_parent: [repeat forever: [go @ $jobs, wait, done, net $think]]
  @: [retain $size: [repeat $slices: [cpu $work, count]]]`,
		sample: func(s *sampler) {
			jobWork := s.drawShortTime("work") * s.setCount("slices", s.drawLogUniform(0.5, 30))
			totalWork := s.setCount("parents", s.drawLogUniform(0.5, 4)) * s.drawCountPerP("jobs", 2, 200/math.Sqrt(s.procs)) * jobWork
			s.drawThinkTime(totalWork)
			s.setChoice("size", "4KiB", "64KiB", "1MiB")
		},
	},
	"tree": {
		demand: adjustable, start: "go @_root $roots",
		kinds: `
  @_root: [repeat forever: [go @, wait, done, net $think]]
  @: [retain $size: [go @ $branching depth $depth, cpu $work, count, wait]]`,
		sample: func(s *sampler) {
			branching := choose(s, 2.0, 2, 4, 8)
			s.part.Values["branching"] = strconv.Itoa(int(branching))
			depth := s.setCount("depth", math.Log(s.drawLogUniform(16, 2000))/math.Log(branching))
			s.drawThinkTime(s.setCount("roots", s.drawLogUniform(0.5, 4)) * math.Pow(branching, depth) * s.drawShortTime("work"))
			s.setChoice("size", "256B", "4KiB", "32KiB")
		},
	},
	"chain": {
		demand: unlimited, start: "go @_first $first, go @_second $second",
		kinds: `
  @_first: [cpu $work, done, go @_first]
  @_second: [cpu $work, done, go @_second]`,
		sample: func(s *sampler) {
			s.drawCountPerP("first", 0.25, 8)
			s.drawCountPerP("second", 0.25, 8)
			s.drawShortTime("work")
		},
	},
	"spawnstop": {
		demand: unlimited, start: "go @_spawner", channels: "@_running: unbounded",
		kinds: `
  @_spawner: [repeat forever: [send @_running, go @ $workers, sleep $period, recv @_running, wait, done]]
  @: [repeat forever while @_running: [cpu 500us, count]]`,
		sample: func(s *sampler) {
			s.drawCountPerP("workers", 1, 200/math.Sqrt(s.procs))
			s.setTime("period", s.drawLogUniform(5000, 50_000))
		},
	},
	"timers": {
		demand: limited, start: "go @ $timers",
		kinds: `
  @: [repeat forever: [timer $period..$period*1.2, cpu $work, done]]`,
		sample: func(s *sampler) {
			period := s.setTime("period", s.drawLogUniform(2000, 50_000))
			count := s.drawCountPerP("timers", 0.25, period/250/math.Sqrt(s.procs))
			s.setTime("work", min(s.drawLogUniform(1, 200), period*s.drawOpenLoad()/count))
		},
	},
	"finalizer": {
		demand: adjustable, start: "go @_consumer, go @ $clients", channels: "@: unbounded of $size",
		kinds: `
  @_consumer: [repeat forever: [recv @, cpu $release, count]]
  @: [repeat forever: [net exp $think, cpu $work, send @, done]]`,
		sample: func(s *sampler) {
			work := s.drawShortTime("work")
			release := s.setTime("release", work*s.drawLogUniform(0.1, 1.5)/s.procs)
			s.drawThinkTime(s.drawCountPerP("clients", 2, 32) * (work + release))
			s.setChoice("size", "1KiB", "16KiB")
		},
	},
	// Polling loops count no operations, so their iterations are not throughput.
	"yieldpoll": {
		demand: unlimited, start: "go @ $pollers",
		kinds: `
  @: [repeat forever: [cpu $check, yield]]`,
		sample: func(s *sampler) {
			s.setTime("check", min(s.procs, s.drawCountPerP("pollers", 0.1, 1.5))*s.drawLogUniform(5, 20))
		},
	},
	"sleeppoll": {
		demand: limited, start: "go @ $pollers",
		kinds: `
  @: [repeat forever: [cpu 1us, sleep $period]]`,
		sample: func(s *sampler) {
			s.setTime("period", s.setCount("pollers", s.drawLogUniform(0.5, 4))*s.drawLogUniform(20, 500))
		},
	},
	"syscall": {
		demand: adjustable, start: "go @ $workers",
		kinds: `
  @: [repeat forever: [cpu $work, syscall exp $think, done]]`,
		sample: func(s *sampler) {
			s.drawThinkTime(s.drawCountPerP("workers", 1, 16) * s.drawShortTime("work"))
		},
	},
	"cpucall": {
		demand: unlimited, start: "go @ $workers",
		kinds: `
  @: [repeat forever: [cgo $call, cpu $work, done]]`,
		sample: func(s *sampler) {
			s.drawCountPerP("workers", 0.5, 16)
			s.setTime("work", s.drawShortTime("call")*s.drawLogUniform(0.1, 2))
		},
	},
	"hogs": {
		demand: unlimited, start: "go @ $hogs",
		kinds: `
  @: [repeat forever: [$compute 500us, count]]`,
		sample: func(s *sampler) {
			s.drawCountPerP("hogs", 0.5, 12)
			s.setChoice("compute", "cpu", "cpu", "spin")
		},
	},
}

func sampleBatcher(s *sampler) {
	s.setChoice("limit", "63", "1023")
	s.setChoice("flush", "syscall", "syscall", "net", "net", "sleep")
	s.setTime("overhead", s.drawLogUniform(2, 100))
	s.setTime("latency", s.drawLogUniform(50, 2000))
}
