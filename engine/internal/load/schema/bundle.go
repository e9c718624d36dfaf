package schema

import (
	_ "embed"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/load/schema/internal/wire"
)

//go:embed bundle.bin
var bundle wire.Bundle

// decoded holds the bundled types met so far. Misses are not kept, so it cannot
// outgrow the bundle.
var decoded struct {
	sync.RWMutex
	blocks map[wire.Key]*Block
	types  typeCache
}

// Versions returns the version of each bundled provider.
func Versions() map[string]string { return bundle.Versions() }

func bundled(key wire.Key) *Block {
	if key.Provider == "google-beta" {
		key.Provider = "google"
	}
	decoded.RLock()
	block := decoded.blocks[key]
	decoded.RUnlock()
	if block != nil {
		return block
	}

	// Tests decode the whole bundle, so the only failure here is an absent type.
	table, err := bundle.Table(key)
	if err != nil {
		return nil
	}
	decoded.Lock()
	defer decoded.Unlock()
	if decoded.blocks == nil {
		decoded.blocks, decoded.types = map[wire.Key]*Block{}, typeCache{}
	}
	if block = decoded.blocks[key]; block != nil {
		return block
	}
	if block, err = decode(table, decoded.types); err != nil {
		return nil
	}
	decoded.blocks[key] = block
	return block
}
