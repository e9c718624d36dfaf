package funcs

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

var (
	prefixParam, newBitsParam = param("prefix", cty.String), param("newbits", cty.Number)
	subnetParams              = params{prefixParam, newBitsParam, param("netnum", cty.Number)}
	containsParams            = stringParams("containing_prefix", "contained_ip_or_prefix")
)

func wholeNumber(v cty.Value) (*big.Int, error) {
	if err := checkExponent(v); err != nil {
		return nil, err
	}
	f := v.AsBigFloat()
	if !f.IsInt() {
		return nil, errors.New("a host or network number must be whole")
	}
	n, _ := f.Int(nil)
	return n, nil
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	host, hostErr := wholeNumber(args[1])
	n, prefixErr := parseNetwork(args[0].AsString())
	if err := cmp.Or(hostErr, prefixErr); err != nil {
		return cty.NilVal, err
	}
	if n.width > 8*net.IPv4len && n.ipNet().IP.To4() != nil { // on an IPv4-mapped prefix Terraform mixes the two widths
		return cty.UnknownVal(cty.String), nil
	}
	if host.Sign() < 0 {
		host.Add(host, n.size())
	}
	if host.Sign() < 0 || host.Cmp(n.size()) >= 0 {
		return cty.NilVal, fmt.Errorf("a /%d network has no host of that number", n.length)
	}
	return cty.StringVal(n.address(host.Add(host, n.start)).String()), nil
}

func cidrNetmask(prefix string) (string, error) {
	n, err := parseNetwork(prefix)
	if err != nil {
		return "", err
	}
	if n.ipNet().IP.To4() == nil {
		return "", errors.New("only an IPv4 network has a netmask")
	}
	return net.IP(n.ipNet().Mask).String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	var newBits int32
	bitsErr := gocty.FromCtyValue(args[1], &newBits)
	number, numberErr := wholeNumber(args[2])
	n, prefixErr := parseNetwork(args[0].AsString())
	if err := cmp.Or(bitsErr, numberErr, prefixErr); err != nil {
		return cty.NilVal, err
	}
	sub := network{length: n.length + int(newBits), width: n.width}
	if sub.length < 0 || sub.length > n.width {
		return cty.NilVal, fmt.Errorf("a /%d prefix cannot be extended by %d bits", n.length, newBits)
	}
	// Terraform checks neither sign, and puts whatever results into the address.
	sub.start = new(big.Int).Mul(number, sub.size())
	sub.start.Or(sub.start, n.start)
	if newBits >= 0 && number.BitLen() > int(newBits) || sub.start.BitLen() > n.width {
		return cty.NilVal, fmt.Errorf("the network number does not fit in %d bits", newBits)
	}
	return cty.StringVal(sub.ipNet().String()), nil
}

func cidrSubnets(args []cty.Value) (cty.Value, error) {
	n, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	var subnets []cty.Value
	free := n.start
	for i := 1; i < len(args); i++ {
		var newBits int
		if err := gocty.FromCtyValue(args[i], &newBits); err != nil {
			return cty.NilVal, function.NewArgError(i, err)
		}
		if most := min(32, n.width-n.length); newBits < 1 || newBits > most {
			return cty.NilVal, function.NewArgErrorf(i, "must add at least 1 bit and at most %d", most)
		}
		if n.start.Sign() == 0 {
			return cty.NilVal, function.NewArgErrorf(i, "Terraform cannot divide a network whose address is all zeros")
		}
		// A subnet starts at the first free multiple of its own size.
		sub := network{start: free, length: n.length + newBits, width: n.width}
		size, end := sub.size(), sub.last()
		sub.start = end.Div(end, size).Mul(end, size)
		if sub.start.Cmp(n.last()) > 0 {
			return cty.NilVal, function.NewArgErrorf(i, "no room is left for a /%d subnet", sub.length)
		}
		subnets = append(subnets, cty.StringVal(sub.ipNet().String()))
		free = size.Add(size, sub.start)
	}
	return listOf(cty.String, subnets), nil
}

func cidrContains(args []cty.Value) (cty.Value, error) {
	outer, err := parseNetwork(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	first, ok := parseAddress(args[1].AsString())
	last := first
	if !ok {
		inner, err := parseNetwork(args[1].AsString())
		if err != nil {
			return cty.NilVal, errors.New("the second argument is neither an address nor a prefix")
		}
		first, last = inner.address(inner.start), inner.address(inner.last())
	}
	container := outer.ipNet()
	if (first.To4() == nil) != (container.IP.To4() == nil) {
		return cty.NilVal, errors.New("one argument is IPv4 and the other IPv6")
	}
	return cty.BoolVal(container.Contains(first) && container.Contains(last)), nil
}
