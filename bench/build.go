package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A program is a main package, the module to build it in, and the name that go
// install gives its binary.
type program struct{ module, pkg, binary string }

var (
	magpieProgram    = program{"..", "./cmd/magpie", "magpie"}
	inquotaProgram   = program{"..", "./test/inquota", "inquota"}
	workloadsProgram = program{".", "./workloads", "workloads"}
	poolsProgram     = program{".", "./pools", "pools"}
	realProgram      = program{".", "./real", "real"}

	// subjects are built with the dependencies that their own modules pin, or
	// where go install cannot do that, with those of a module under subjects.
	subjects = map[string]program{
		"caddy":   {".", "github.com/caddyserver/caddy/v2/cmd/caddy@v2.11.9", "caddy"},
		"nats":    {".", "github.com/nats-io/nats-server/v2@v2.15.4", "nats-server"},
		"esbuild": {".", "github.com/evanw/esbuild/cmd/esbuild@v0.28.2", "esbuild"},
		"restic":  {".", "github.com/restic/restic/cmd/restic@v0.20.0", "restic"},
		"gofmt":   {".", "cmd/gofmt", "gofmt"},
		"compile": {".", "cmd/compile", "compile"},
		"etcd":    {"subjects", "go.etcd.io/etcd/server/v3", "etcd"},
		"coredns": {"subjects/coredns", ".", "coredns"},
		"grpc":    {"subjects", "./grpc", "grpc"},
		"http":    {"subjects", "./http", "http"},
	}
)

// A builder keeps binaries in dir, where go finds those that are up to date.
type builder struct {
	dir    string
	magpie string // the command; "" until it is built from this checkout
	reuse  bool
	built  map[string]bool
}

// stock returns p built with go.
func (b *builder) stock(p program) (string, error) { return b.build("go", "stock", p) }

// both returns p built with go and with magpie.
func (b *builder) both(p program) (stock, magpie string, err error) {
	if b.magpie == "" {
		if b.magpie, err = b.build("go", "tool", magpieProgram); err != nil {
			return "", "", err
		}
	}
	if stock, err = b.stock(p); err != nil {
		return "", "", err
	}
	folder := "magpie"
	if b.magpie == "go" {
		folder = "stock" // a later -reuse must not take these for Magpie's
	}
	magpie, err = b.build(b.magpie, folder, p)
	return stock, magpie, err
}

func (b *builder) build(tool, folder string, p program) (string, error) {
	binary := filepath.Join(b.dir, folder, p.binary)
	if _, err := os.Stat(binary); err == nil && (b.reuse || b.built[binary]) {
		return binary, nil
	}
	log.Printf("building %s", binary)
	cmd := exec.Command(tool, "build", "-o", binary, p.pkg)
	if strings.Contains(p.pkg, "@") { // only install takes a version
		cmd = exec.Command(tool, "install", p.pkg)
		cmd.Env = append(os.Environ(), "GOBIN="+filepath.Dir(binary))
	}
	cmd.Dir, cmd.Stderr = p.module, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%v: %w", cmd, err)
	}
	b.built[binary] = true
	return binary, nil
}
