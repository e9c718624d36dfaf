package model

// Link is the way that a disk is tied to its machine.
type Link string

// The links. An inline disk has no resource of its own, and an external one is
// not in this configuration.
const (
	LinkReference Link = "reference"
	LinkName      Link = "name"
	LinkInline    Link = "inline"
	LinkExternal  Link = "external"
)

// Disks is every machine and disk of a snapshot.
type Disks struct {
	Machines   []Machine
	Unattached []Disk
	// Hidden lists the calls that are not loaded, and the blocks not expanded,
	// where more machines or disks may be.
	Hidden []string
}

// Machine is an instance that disks hang on. Its texts are ready to show:
// masked, "(unknown)", or empty where the configuration does not write them.
type Machine struct {
	Address          string
	Name, Type, Zone string
	Place            Place
	Disks            []Disk
}

// Disk is a disk as one machine sees it, or one that none uses. Its texts are
// like a Machine's.
type Disk struct {
	// Address is that of the disk's resource, if it has one.
	Address                   string
	Name, Type, Device, Image string
	// SizeGB is 0 where the size is not written or not known.
	SizeGB         float64
	Boot, ReadOnly bool
	Link           Link
	// Possible is set where the link depends on an unknown condition.
	Possible bool
	// Via is the address of the attribute or block that attaches the disk.
	Via   string
	Place Place
	// UsedBy is what is given a disk that is on no machine, such as a Kubernetes volume.
	UsedBy string
}
