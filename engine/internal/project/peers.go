package project

import (
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Peers is what root modules that read the same var-files and flags know of each other. A setting
// that one declares sensitive is masked in all, and one that any declares is no undeclared-variable.
// Load every root with the same Options.Peers before evaluating the first. The zero Peers is ready.
type Peers struct {
	mu sync.Mutex
	// secret has each setting that a root declares, and says whether any makes it a secret.
	secret map[peerSetting]bool
	// usedAsSecret has those that a root uses as one. They are masked in the roots that do not declare them.
	usedAsSecret sync.Map
}

// peerSetting is a name in a file, by its path in the file system. Flags and the environment have no file.
type peerSetting struct{ file, name string }

// declare notes that a root reads a setting. It does nothing on a nil Peers.
func (all *Peers) declare(setting peerSetting, secret bool) {
	if all == nil {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.secret == nil {
		all.secret = map[peerSetting]bool{}
	}
	all.secret[setting] = all.secret[setting] || secret
}

func (all *Peers) lookup(setting peerSetting) (declared, secret bool) {
	if all == nil {
		return false, false
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	secret, declared = all.secret[setting]
	return declared, secret
}

// join declares the settings that a project reads. What a guest declares counts for nothing.
func (all *Peers) join(p *Loaded) {
	if all == nil || p.IsGuest() {
		return
	}
	for _, entry := range p.Inputs.Stack {
		for _, setting := range entry.Settings {
			if decl := p.Root.Decl("var." + setting.Name); decl != nil {
				all.declare(p.peerSetting(entry.Layer, setting), redact.IsSecret(decl))
				if p.usage.Parts[decl] != nil {
					all.usedAsSecret.Store(p.peerSetting(entry.Layer, setting), true)
				}
			}
		}
	}
}

func (p *Loaded) peerSetting(layer *layers.Layer, setting *layers.Setting) peerSetting {
	if layer.Kind != model.LayerFile {
		return peerSetting{name: setting.Name}
	}
	return peerSetting{p.Files.Path(layer.Name), setting.Name}
}

// hides reports whether any root makes a secret of one of a project's settings.
func (all *Peers) hides(p *Loaded, layer *layers.Layer, setting *layers.Setting) bool {
	_, secret := all.lookup(p.peerSetting(layer, setting))
	if all != nil && !secret && p.Root.Decl("var."+setting.Name) == nil {
		_, secret = all.usedAsSecret.Load(p.peerSetting(layer, setting))
	}
	return secret
}

// DeclaredByPeer reports whether another root that reads a var-file declares one of its settings.
func (p *Loaded) DeclaredByPeer(layer *layers.Layer, setting *layers.Setting) bool {
	declared, _ := p.Options.Peers.lookup(p.peerSetting(layer, setting))
	return declared && layer.Kind == model.LayerFile
}
