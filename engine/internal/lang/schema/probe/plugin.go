package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// environment keeps a provider quiet and fast, and makes a call to its API fail at once.
var environment = strings.Fields(`PLUGIN_PROTOCOL_VERSIONS=5,6
	TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2
	TF_LOG_SDK=off TF_LOG_SDK_PROTO=off TF_LOG_SDK_MUX=off TF_LOG_SDK_FRAMEWORK=off TF_LOG_SDK_HELPER_SCHEMA=off
	TF_LOG_PROVIDER_AWS=off GOMAXPROCS=1 GOGC=800 GOMEMLIMIT=2500MiB
	HTTP_PROXY=http://127.0.0.1:1 HTTPS_PROXY=http://127.0.0.1:1 AWS_ENDPOINT_URL=http://127.0.0.1:1
	AWS_EC2_METADATA_DISABLED=true GCE_METADATA_HOST=127.0.0.1:1 ARM_PROVIDER_ENHANCED_VALIDATION=false`)

// az stands in for Azure's command, from which azurerm takes a token. This one's claims are ids of zeros.
const az = `#!/bin/sh
id=00000000-0000-0000-0000-000000000000
account='{"id":"'$id'","tenantId":"'$id'","isDefault":true,"user":{"type":"user"}}'
claims=$(printf '{"oid":"%s","tid":"%s","appid":"%s"}' $id $id $id | base64 | tr -d '=\n')
case "$1 $2" in
version*) echo '{"azure-cli":"2.70.0"}' ;;
"account get-access-token") echo '{"accessToken":"e30.'$claims'.x","expiresOn":"2099-01-01 00:00:00.000000","tokenType":"Bearer"}' ;;
"account list") echo "[$account]" ;;
*) echo "$account" ;;
esac
`

// chart is the smallest Helm chart. The provider reads one as it plans.
const chart = "apiVersion: v2\nname: probe\nversion: 1.0.0-probe-1\n"

var namesInProtocol6 = map[string]string{
	"GetSchema": "GetProviderSchema", "Configure": "ConfigureProvider", "ValidateResourceTypeConfig": "ValidateResourceConfig",
}

var errNoAnswer = errors.New("the provider crashed or stalled")

// plugin is a provider's running program, which speaks protocol 5 or 6.
type plugin struct {
	program string
	// home holds az, a chart and the socket.
	home     string
	settings object
	// types holds each resource type's schema, still encoded.
	types map[string][]byte

	// Calls share turns. A restart takes it alone.
	turns    sync.RWMutex
	process  *exec.Cmd
	client   *http.Client
	protocol string
}

func (p *plugin) start() {
	p.process = exec.Command(p.program)
	p.process.Env = append([]string{"PATH=" + p.home + ":/usr/bin:/bin", "HOME=" + p.home, "TMPDIR=" + p.home}, environment...)
	p.process.Dir = p.home
	out := must(p.process.StdoutPipe())
	log.Print("starting ", p.program)
	check(p.process.Start())
	handshake := strings.Split(must(bufio.NewReader(out).ReadString('\n')), "|")
	p.protocol = handshake[1]
	transport := &http.Transport{Protocols: new(http.Protocols), DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", handshake[3])
	}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	p.client = &http.Client{Transport: transport}
	schemas := must(p.send("GetSchema", 10*time.Minute)) // every later call fails without this one
	if p.types == nil {
		p.types, p.settings = map[string][]byte{}, readBlock(schemas.child(1).child(2)).complete(p.settings)
		for _, entry := range schemas[2] {
			p.types[parse(entry).text(1)] = parse(entry).child(2).bytes(2)
		}
	}
	if refused := complaints(must(p.send("Configure", 10*time.Minute, field(1, []byte("1.15.5")), valueField(2, p.settings)))[1]); refused != nil {
		check(fmt.Errorf("%s refuses its settings: %v", p.program, refused))
	}
}

func (p *plugin) stop() {
	_ = p.process.Process.Kill() // it may have crashed
	_ = p.process.Wait()
}

func (p *plugin) send(method string, limit time.Duration, fields ...[]byte) (message, error) {
	const header = 5 // of a gRPC message: a flag and a length
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if p.protocol == "6" {
		method = cmp.Or(namesInProtocol6[method], method)
	}
	body := bytes.Join(fields, nil)
	body = append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, "http://plugin/tfplugin"+p.protocol+".Provider/"+method, bytes.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	body, err = io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil || len(body) < header {
		return nil, err
	}
	return parse(body[header:]), nil
}

// call restarts a provider that crashes. Any call under way may have been the cause, so each is sent again alone.
func (p *plugin) call(method string, fields ...[]byte) (message, error) {
	const limit = 40 * time.Second
	p.turns.RLock()
	process := p.process
	answer, err := p.send(method, limit, fields...)
	p.turns.RUnlock()
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		p.turns.Lock()
		defer p.turns.Unlock()
		restart := func() {
			p.stop()
			p.start()
		}
		if process == p.process {
			restart()
		}
		if answer, err = p.send(method, limit, fields...); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			restart()
		}
	}
	if err != nil {
		return nil, errNoAnswer
	}
	return answer, nil
}

// complaint is an error that a provider reports, with the names on the way to what it is about.
type complaint struct{ text, path string }

func complaints(diagnostics [][]byte) (all []complaint) {
	const severityError = 1
	for _, encoded := range diagnostics {
		if d := parse(encoded); d.small(1) == severityError {
			all = append(all, complaint{d.text(2) + ": " + d.text(3), namesIn(d.bytes(4))})
		}
	}
	return all
}

// namesIn gives a path without its indexes and keys.
func namesIn(path []byte) (names string) {
	for _, step := range parse(path)[1] {
		names = join(names, parse(step).text(1))
	}
	return names
}

func join(path, name string) string { return strings.Trim(path+"."+name, ".") }
