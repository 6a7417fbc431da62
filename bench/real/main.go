// Real puts load on a program that others wrote, and measures that program.
// It is always built with stock Go. A workload's name starts with its program's.
package main

import "github.com/magpie-sched/magpie/bench/measure"

func main() {
	measure.Main(map[string]func(measure.Result){
		"caddy/gzip": caddyGzip, "caddy/bcrypt": caddyBcrypt, "caddy/saturate": caddySaturate, "caddy/proxy": caddyProxy,
		"caddy/soak": caddySoak,
		"nats/bulk":  natsBulk, "nats/saturate": natsSaturate,
		"grpc/unary": grpcUnary, "http/light": httpLight, "etcd/store": etcdStore, "coredns/dnssec": runCoreDNSSigning,
		"esbuild/bundle": esbuildBundle, "gofmt/batch": gofmtBatch, "compile/batch": compileBatch, "restic/backup": resticBackup,
	})
}
