package schema

import (
	_ "embed"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema/internal/wire"
)

//go:embed bundle.bin
var bundle wire.Bundle

// decoded holds the bundled types met so far. Misses are not kept, so it cannot
// outgrow the bundle.
var (
	decodedMutex sync.RWMutex
	decoded      = map[wire.Key]*Block{}
	decodedTypes = typeCache{}
)

// Versions returns the version of each bundled provider.
func Versions() map[string]string { return bundle.Versions() }

func bundled(key wire.Key) *Block {
	if key.Provider == "google-beta" {
		key.Provider = "google"
	}
	decodedMutex.RLock()
	block := decoded[key]
	decodedMutex.RUnlock()
	if block != nil {
		return block
	}

	// Tests decode the whole bundle, so the only failure here is an absent type.
	table, err := bundle.Table(key)
	if err != nil {
		return nil
	}
	decodedMutex.Lock()
	defer decodedMutex.Unlock()
	if block = decoded[key]; block != nil {
		return block
	}
	if block, err = decode(table, decodedTypes); err != nil {
		return nil
	}
	decoded[key] = block
	return block
}
