package runtime

import (
	"internal/runtime/syscall/linux"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/export"
)

// The export's memory is made before the program runs, and its descriptor is
// never used again. So the program may close or replace the descriptor, and a
// test that counts descriptors sees no change. Nor has the process a second
// thread yet, which would make the kernel wait to enlarge the descriptor table.

// magpieMapExport returns the address of size bytes that another process can
// find, or zero. Without a memfd they can be read only through /proc/PID/mem.
func magpieMapExport(size uintptr, isForced bool) uintptr {
	// systemd advises a filter that kills on memfd_create. A library starts while
	// its host runs, and may be closing and reusing descriptors.
	safe := isForced || !islibrary && !isarchive && !magpieIsUnderSeccomp()
	if safe && magpieGetFileSizeLimit() >= size { // a file over the limit raises SIGXFSZ
		if base := magpieMapMemfd(size); base != 0 {
			return base
		}
	}
	return magpieMapShared(size, -1, _MAP_ANON)
}

func magpieMapMemfd(size uintptr) (base uintptr) {
	const (
		closeOnExec, allowSealing, neverExecutable = 1, 2, 8
		invalid                                    = 22 // EINVAL
		dupAbove, addSeals                         = 1030, 1033
		sealSeals, sealShrink, sealGrow, sealWrite = 1, 2, 4, 16 // the last spares mappings that exist
	)
	name := uintptr(unsafe.Pointer(unsafe.StringData(export.Name + "\x00")))
	file, _, errno := linux.Syscall6(magpieSysMemfdCreate, name, closeOnExec|allowSealing|neverExecutable, 0, 0, 0, 0)
	if errno == invalid { // before Linux 6.3
		file, _, errno = linux.Syscall6(magpieSysMemfdCreate, name, closeOnExec|allowSealing, 0, 0, 0, 0)
	}
	if errno != 0 {
		return 0
	}
	fd := int32(file)
	// Were the file to shrink, a write to the mapping would raise SIGBUS.
	if _, _, errno := linux.Syscall6(magpieSysFtruncate, file, size, 0, 0, 0, 0); errno == 0 {
		if _, errno := fcntl(fd, addSeals, sealShrink|sealGrow); errno == 0 {
			base = magpieMapShared(size, fd, 0)
		}
	}
	if base != 0 {
		fcntl(fd, addSeals, sealWrite|sealSeals)    // since Linux 5.1
		fcntl(fd, dupAbove, magpieExportDescriptor) // fails where descriptors are too scarce to spare one
	}
	closefd(fd)
	return base
}

// magpieExportDescriptor is the last in a table of 128. Go's tests for leaked
// descriptors look at those up to 100.
const magpieExportDescriptor = 127

func magpieMapShared(size uintptr, fd, flags int32) uintptr {
	const shared, notInChildren = 1, 10
	base, errno := mmap(nil, size, _PROT_READ|_PROT_WRITE, shared|flags, fd, 0)
	if errno != 0 {
		return 0
	}
	madvise(base, size, notInChildren) // a fork must not pass for its parent
	return uintptr(base)
}

// magpieBackExport gets pages for the first size bytes. If there are none to be
// had it says so, where a first write would raise SIGBUS.
func magpieBackExport(base, size uintptr) bool {
	const populate, noPages = 23, -14 // EFAULT; before Linux 5.14 there is no telling
	return madvise(unsafe.Pointer(base), size, populate) != noPages
}

// magpieGetFileSizeLimit returns zero if the kernel will not say.
func magpieGetFileSizeLimit() uintptr {
	const fileSize = 1
	var limit struct{ soft, hard uintptr }
	_, _, _ = linux.Syscall6(magpieSysPrlimit64, 0, fileSize, 0, uintptr(unsafe.Pointer(&limit)), 0, 0)
	return limit.soft
}
