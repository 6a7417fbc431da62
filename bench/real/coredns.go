package main

import (
	"crypto"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/miekg/dns"

	"github.com/magpie-sched/magpie/bench/measure"
)

const (
	cachedZone = "cached.test."
	signedZone = "signed.test."
	rsaKeyBits = 2048
	// A lost datagram fails the run after dnsTimeout.
	dnsTimeout = 10 * time.Second
)

// corefile takes the host and the port. Both zones share one UDP socket.
const corefile = cachedZone + `:%[2]s {
	bind %[1]s
	cache
	file zone
}
` + signedZone + `:%[2]s {
	bind %[1]s
	dnssec {
		key file signing
	}
	file zone
}
`

// zoneFile gives every name in either zone an address.
const zoneFile = `@ 3600 IN SOA ns admin 1 3600 600 86400 3600
@ 3600 IN NS ns
* 3600 IN A 192.0.2.1
`

// runCoreDNSSigning sends cached queries in an open loop, beside 8 closed-loop
// clients whose answers each need an RSA signature.
func runCoreDNSSigning(r measure.Result) {
	dir, remove := scratch()
	defer remove()
	addr := freeAddress()
	host, port, err := net.SplitHostPort(addr)
	measure.Check(err)
	key, privateKey := generateSigningKey()
	for name, text := range map[string]string{
		"Corefile": fmt.Sprintf(corefile, host, port), "zone": zoneFile,
		"signing.key": key.String(), "signing.private": key.PrivateKeyString(privateKey),
	} {
		measure.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	server := subject("-conf", "Corefile")
	server.Dir = dir
	loadServer(r, server, addr,
		// One query per socket is outstanding, and 208 fit in the default receive buffer.
		measure.Flow{Rate: 2000, Conns: 200, Connect: func() func() { return connectCachedClient(addr) }},
		measure.Flow{Prefix: "signed_", Conns: 8, Connect: func() func() { return connectSignedClient(addr, key) }})
}

func generateSigningKey() (*dns.DNSKEY, crypto.PrivateKey) {
	const dnssecProtocol = 3
	key := &dns.DNSKEY{
		Hdr:   dns.RR_Header{Name: signedZone, Rrtype: dns.TypeDNSKEY, Class: dns.ClassINET, Ttl: 3600},
		Flags: dns.ZONE, Protocol: dnssecProtocol, Algorithm: dns.RSASHA256,
	}
	return key, measure.Must(key.Generate(rsaKeyBits))
}

// connectCachedClient repeats one query, so all but the first answer come from the cache.
func connectCachedClient(addr string) (exchange func()) {
	client := dialDNS(addr)
	query := new(dns.Msg).SetQuestion("www."+cachedZone, dns.TypeA)
	return func() { client.exchangeQuery(query, 1) }
}

var signedQueryCount atomic.Int64

// connectSignedClient never repeats a name, so CoreDNS's signature cache cannot
// hit. Every answer must have a signature. Only the first is verified, before the
// timing starts, because verification would compete with the server for CPU.
func connectSignedClient(addr string, key *dns.DNSKEY) (exchange func()) {
	client := dialDNS(addr)
	queryUniqueName := func() (signature *dns.RRSIG, signedRecords []dns.RR) {
		name := fmt.Sprintf("host%d.%s", signedQueryCount.Add(1), signedZone)
		records := client.exchangeQuery(new(dns.Msg).SetQuestion(name, dns.TypeA).SetEdns0(dns.DefaultMsgSize, true), 2)
		signature, isSignature := records[1].(*dns.RRSIG)
		if !isSignature || signature.Hdr.Name != name {
			log.Fatalf("expected an RRSIG for %s, got %v", name, records)
		}
		return signature, records[:1]
	}
	signature, signedRecords := queryUniqueName()
	measure.Check(signature.Verify(key, signedRecords))
	return func() { queryUniqueName() }
}

// A dnsClient blocks in the kernel, unlike dns.Client, which uses Go's poller.
type dnsClient struct {
	socket *os.File
	buffer []byte
}

func dialDNS(addr string) dnsClient {
	return dnsClient{measure.DialUDP(addr, dnsTimeout), make([]byte, dns.DefaultMsgSize)}
}

// exchangeQuery returns the answer section, which must have recordCount records.
func (c dnsClient) exchangeQuery(query *dns.Msg, recordCount int) []dns.RR {
	measure.Must(c.socket.Write(measure.Must(query.PackBuffer(c.buffer))))
	var reply dns.Msg
	measure.Check(reply.Unpack(c.buffer[:measure.Must(c.socket.Read(c.buffer))]))
	if reply.Id != query.Id || reply.Rcode != dns.RcodeSuccess || len(reply.Answer) != recordCount {
		log.Fatalf("expected %d records for query %d, got:\n%v", recordCount, query.Id, &reply)
	}
	return reply.Answer
}
