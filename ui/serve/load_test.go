package serve_test

import (
	"io"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

// BenchmarkRoom has 1,000 guests each press a key every two seconds, and waits
// for the frame that answers each key. One iteration is one key from everyone.
// The clients run in this process, so their memory and work are counted too.
//
//	go test ./ui/serve -run '^$' -bench Room -benchtime 12x
func BenchmarkRoom(b *testing.B) {
	const guests, pace, mostBytesEach = 1000, 2 * time.Second, 2 << 20
	// Each of these redraws most of the screen.
	keys := []struct{ press, answer string }{{"2", "[2 Layers]"}, {"4", "[4 Disks]"}, {"6", "[6 Findings]"}, {"1", "[1 Instances]"}}
	s := start(b, "--max-guests", "1000")
	idleMemory, idleGoroutines := liveMemory(), runtime.NumGoroutine()
	room := make([]*guest, guests)
	for i := range room {
		room[i] = s.join("disks")
	}
	for _, g := range room {
		g.sees("1/").press(">>>").sees("4/").press("1").screen.forget()
	}

	var mu sync.Mutex
	var latencies []time.Duration
	for round := 0; b.Loop(); round++ {
		key := keys[round%len(keys)]
		var pressing sync.WaitGroup
		for i, g := range room {
			pressing.Go(func() {
				time.Sleep(pace * time.Duration(i) / guests)
				g.screen.forget()
				pressed := time.Now()
				if _, err := io.WriteString(g.keys, key.press); err == nil && g.screen.shows(0, key.answer) {
					mu.Lock()
					defer mu.Unlock()
					latencies = append(latencies, time.Since(pressed))
				}
			})
		}
		pressing.Wait()
		if len(latencies) != (round+1)*guests {
			b.Fatalf("%d keys got no answer", (round+1)*guests-len(latencies))
		}
	}

	for _, g := range room {
		g.screen.forget()
	}
	bytesEach := float64(liveMemory()-idleMemory) / guests
	if bytesEach > mostBytesEach {
		b.Errorf("each guest takes %.0f bytes", bytesEach)
	}
	for _, g := range room {
		must(b, g.client.Close())
	}
	eventually(b, "the goroutines were back to the start", func() bool { return runtime.NumGoroutine() <= idleGoroutines })
	slices.Sort(latencies)
	for unit, share := range map[string]float64{"ms-median": 0.5, "ms-p99": 0.99, "ms-worst": 1} {
		b.ReportMetric(latencies[int(share*float64(len(latencies)-1))].Seconds()*1000, unit)
	}
	b.ReportMetric(bytesEach/1024, "KiB/guest")
}

func liveMemory() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapInuse + stats.StackInuse)
}
