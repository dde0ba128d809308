"""What the kernel allows one notebook. Time and memory are in `running.child.Limits`."""

HOME = "/scratch/home"
DISK_BYTES = 256 * 2**20
FILES = 20_000
OPEN_FILES = 1024
TASKS = 512  # threads and processes together
