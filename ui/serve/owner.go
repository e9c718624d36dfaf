package serve

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
)

// socketTables is where Linux lists each TCP socket with its user.
var socketTables = []string{"/proc/net/tcp", "/proc/net/tcp6"}

func knowsPeerUsers() bool {
	_, err := os.Stat(socketTables[0])
	return err == nil
}

// peerUser gives the id of the user whose program has the other end of a connection within this machine, or -1.
func peerUser(own, peer net.Addr) int {
	const localColumn, remoteColumn, stateColumn, userColumn, established = 1, 2, 3, 7, "01"
	for _, name := range socketTables {
		table, _ := os.ReadFile(name) // the second is missing where there is no IPv6
		for line := range strings.Lines(string(table)) {
			// A socket that has been closed is listed as root's, so only an established one counts.
			row := strings.Fields(line)
			if len(row) <= userColumn || row[stateColumn] != established {
				continue
			}
			if user, err := strconv.Atoi(row[userColumn]); err == nil && isEndpoint(row[localColumn], peer) && isEndpoint(row[remoteColumn], own) {
				return user
			}
		}
	}
	return -1
}

// isEndpoint compares an address with one from the table, where 127.0.0.1:22 is 0100007F:0016: words in the machine's byte order.
func isEndpoint(listed string, address net.Addr) bool {
	words, port, _ := strings.Cut(listed, ":")
	ip, err := hex.DecodeString(words)
	for word := range slices.Chunk(ip, 4) {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	tcp, isTCP := address.(*net.TCPAddr)
	return err == nil && isTCP && tcp.IP.Equal(ip) && port == fmt.Sprintf("%04X", tcp.Port)
}
