module github.com/magpie-sched/magpie/bench

go 1.27.0

require (
	github.com/alitto/pond/v2 v2.7.1
	github.com/magpie-sched/magpie v0.0.0
	github.com/miekg/dns v1.1.76
	github.com/panjf2000/ants/v2 v2.12.1
	golang.org/x/perf v0.0.0-20260929162123-406019bb8b68
	golang.org/x/sys v0.51.0
)

require (
	github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect
	github.com/prometheus/procfs v0.23.0 // indirect
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace github.com/magpie-sched/magpie => ..
