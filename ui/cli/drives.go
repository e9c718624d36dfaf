package cli

import (
	"cmp"
	"io/fs"
	"net/url"
	"strings"
)

// otherDrive begins the name of a folder that stands for another Windows volume. No real folder there can have a colon.
const otherDrive = "drive:"

// drives is one Windows volume, in which the others appear as folders.
type drives struct {
	volume string
	open   func(volume string) fs.FS
}

func driveFolder(volume string) string { return otherDrive + url.PathEscape(volume) }

func (d drives) locate(name string) (fs.FS, string) {
	first, rest, _ := strings.Cut(name, "/")
	if escaped, ok := strings.CutPrefix(first, otherDrive); ok {
		volume, _ := url.PathUnescape(escaped) // driveFolder made it
		return d.open(volume), cmp.Or(rest, ".")
	}
	return d.open(d.volume), name
}

func (d drives) Open(name string) (fs.File, error) {
	volume, name := d.locate(name)
	return volume.Open(name)
}

func (d drives) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(d.locate(name)) }
func (d drives) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(d.locate(name)) }
func (d drives) ReadLink(name string) (string, error)   { return fs.ReadLink(d.locate(name)) }
