package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var (
	// placeSettings are the arguments of a provider that say where its resources are.
	placeSettings = []string{"region", "zone", "project", "subscription_id", "account_id", "owner", "organization"}
	// mildSettings change how a provider talks to its API, or what it labels resources with.
	mildSettings = []string{
		"default_tags", "default_labels", "ignore_tags", "max_retries", "retry_mode", "request_timeout", "allowed_account_ids",
		"forbidden_account_ids", "skip_credentials_validation", "skip_metadata_api_check", "skip_region_validation",
		"skip_provider_registration", "resource_provider_registrations",
	}
)

// providerGaps names the providers that are configured otherwise, and the resources that go to another, with their instances.
func (p *predictor) providerGaps(hidden []hiddenPair) (gaps []model.Gap) {
	at := map[string]int{}
	add := func(provider string, changed []string, instances ...string) {
		if len(changed) == 0 {
			return
		}
		key := fmt.Sprint(provider, changed)
		if _, listed := at[key]; !listed {
			at[key], gaps = len(gaps), append(gaps, providerGap(provider, changed))
		}
		gaps[at[key]].Instances = append(gaps[at[key]].Instances, instances...)
	}
	before, after := p.base.providers(), p.head.providers()
	compareUse := func(name string, old, now *eval.Cell, oldInstance, nowInstance *eval.Instance) {
		to := p.head.providerOf(now, nowInstance)
		changed := differingKeys(before[p.base.providerOf(old, oldInstance)].orNone(), after[to].orNone())
		// A resource that names its own region does not follow the provider's.
		add(to, slices.DeleteFunc(changed, func(name string) bool {
			return slices.Contains(placeSettings, name) && now.Body != nil && now.Body.Argument(name) != nil
		}), name)
	}
	for _, now := range p.head.Managed {
		if old := p.Prior[now.Address]; old != nil {
			compareUse(now.Address, old.Cell, now.Cell, old, now)
		}
	}
	hasHiddenCall := false
	for _, pair := range hidden {
		switch {
		case pair.old == nil || pair.now == nil || pair.old.cell == nil || pair.now.cell == nil:
		case pair.now.cell.Kind == model.BlockResource:
			compareUse(pair.now.address, pair.old.cell, pair.now.cell, nil, nil)
		default:
			hasHiddenCall = true
		}
	}
	// Data sources and hidden modules use providers too. A hidden module may use a default one that only one side configures.
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		isDefault := strings.HasPrefix(name, "provider.") && strings.Count(name, ".") == 1
		if before[name] != nil && after[name] != nil || hasHiddenCall && isDefault {
			add(name, differingKeys(before[name].orNone(), after[name].orNone()))
		}
	}
	return gaps
}

func providerGap(provider string, changed []string) model.Gap {
	gap := model.Gap{Address: provider, Edited: true, Harmless: allAmong(changed, mildSettings)}
	gap.Reason = "a change to " + strings.Join(changed, ", ") + " may reach any of its resources"
	if at := slices.IndexFunc(changed, func(name string) bool { return slices.Contains(placeSettings, name) }); at >= 0 {
		gap.Reason = "with another " + changed[at] + ", its resources are created anew, and those that exist are left behind"
	}
	return gap
}

func allAmong(names, allowed []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(allowed, name) })
}

// providerSettings holds a fingerprint of each argument that is set.
type providerSettings map[string]string

func (s providerSettings) orNone() providerSettings {
	if s == nil {
		return providerSettings{}
	}
	return s
}

// providers gives each provider configuration by its address.
func (s *side) providers() map[string]providerSettings {
	all := map[string]providerSettings{}
	s.EachCell(func(cell *eval.Cell) {
		if cell.Kind != model.BlockProvider {
			return
		}
		if cell.State != model.Evaluated {
			all[cell.Address()] = providerSettings{"its settings": s.Namer.Block(cell.Module, cell.Decl).Digest()}
		}
		for _, instance := range cell.Instances {
			all[instance.Address] = providerSettings{}
			for step, value := range address.Elements(ctyval.Unmarked(s.Value(instance))) {
				if !value.IsNull() {
					all[instance.Address][step.Name] = fingerprint(value)
				}
			}
		}
	})
	return all
}

// providerOf gives the address of the configuration that a resource uses. The instance is nil if it is not expanded.
func (s *side) providerOf(cell *eval.Cell, instance *eval.Instance) string {
	tree, decl := cell.Module.ProviderBlock(cell.ProviderRef)
	if decl == nil {
		return cell.ProviderRef.Key()
	}
	// With OpenTofu's for_each on the provider, the resource or a call around it picks the key.
	module, key := cell.Module, cell.ProviderRef.Instance
	for ; module.Tree != tree; module = module.Instance.Cell.Module {
		for _, passed := range module.Call.PassedProviders {
			if passed.InParent.Instance != nil && passed.InParent.Key() == decl.Key {
				key, instance = passed.InParent.Instance, module.Instance
			}
		}
	}
	provider := &module.Cells[decl.Index]
	if key != nil && instance != nil {
		if text := textOf(s.Trace.Value(trace.Node{Expr: key, Scope: s.Trace.Scope(instance)})); text != "" {
			return provider.Address() + address.Path{address.FromKey(cty.StringVal(text))}.String()
		}
	}
	return provider.Address()
}

// passedProviders spells the providers arguments of a call and of those around it.
func passedProviders(call *eval.Cell) (text string) {
	for ; ; call = call.Module.Instance.Cell {
		pairs := compare.Each(call.PassedProviders, func(p config.PassedProvider) string { return p.InChild.String() + "=" + p.InParent.String() })
		if text += strings.Join(slices.Sorted(slices.Values(pairs)), ","); call.Module.Instance == nil {
			return text
		}
	}
}
