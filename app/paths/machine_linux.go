package paths

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// thisMachine goes by the host name as well as the id, since machines that start from one image can have one id.
func thisMachine() machine {
	id, _ := os.ReadFile("/etc/machine-id") // a container often has none
	name, _ := os.Hostname()
	return machine{id: strings.TrimSpace(string(id)), name: name}
}

// networkTypes are the file systems that several machines can mount at once, as statfs names them.
var networkTypes = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
	unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.OCFS2_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC,
	0x0bd00bd0, // Lustre
	0x47504653, // GPFS
	0x01161970, // GFS2
	0x19830326, // BeeGFS
}

func networked(dir string) bool {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	return err == nil && slices.Contains(networkTypes, uint32(fs.Type))
}
