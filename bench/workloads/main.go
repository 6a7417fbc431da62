// Workloads are plain Go programs, each the smallest form of a load that Go
// users report, or of one that a scheduler change could hurt.
package main

import "github.com/magpie-sched/magpie/bench/measure"

func main() {
	measure.Main(map[string]func(measure.Result){
		"spawnstop": runSpawnStop, "gzipfanout": runGzipFanOut, "mutexrefresh": runMutexRefresh, "bigread": runBigRead,
		"pipecopy": runPipeCopy, "respawn": runRespawn, "yieldloop": runYieldLoop, "sleeploop": runSleepLoop,
		"bottleneck": runBottleneck, "finalizers": runFinalizers, "addcleanup": runAddCleanup, "raftloop": runRaftLoop,
		"raftloop_hogs": runRaftLoopWithHogs, "groupcommit": runGroupCommit, "kafkaproducer": runKafkaProducer,
		"hogs": hogs, "mixed": mixed, "ticker": ticker, "sleep": sleep, "herd": herd, "gc": collecting,
		"tree": tree, "forkjoin": forkJoin, "burst": burst, "stacks": stacks,
		"relay": relay, "trickle": trickle, "syscalls": syscalls, "locked": locked,
		"compute": compute, "pipeline": pipeline, "pingpong": pingPong, "mutex": mutex,
		"saturate": saturate, "share": share, "timers": timers, "idle": idle, "parked": parked,
		"bounded": bounded, "sort": mergeSort, "stages": stages, "scatter": scatter, "files": files, "yield": yield,
		"parsing": parsing, "connections": connections, "feed": feed, "bustle": bustle,
		"producer": oneProducer, "producers": manyProducers,
	})
}
