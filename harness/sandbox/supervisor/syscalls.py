"""System call numbers on the architectures that the seccomp filter knows."""

from __future__ import annotations

import os
import sys

# name, x86_64, aarch64; a dash where the architecture has no such call
TABLE = """
read 0 63  readv 19 65  poll 7 -  ppoll 271 73  select 23 -  pselect6 270 72
epoll_wait 232 -  epoll_pwait 281 22  epoll_pwait2 441 441
open 2 -  openat 257 56  openat2 437 437  open_by_handle_at 304 265  ioctl 16 29  fcntl 72 25
link 86 -  linkat 265 37  unlink 87 -  unlinkat 263 35  truncate 76 45  fallocate 285 47
chmod 90 -  fchmod 91 52  fchmodat 268 53  fchmodat2 452 452
chown 92 -  fchown 93 55  lchown 94 -  fchownat 260 54
utime 132 -  utimes 235 -  futimesat 261 -  utimensat 280 88
setxattr 188 5  lsetxattr 189 6  fsetxattr 190 7
removexattr 197 14  lremovexattr 198 15  fremovexattr 199 16
socket 41 198  socketpair 53 199  connect 42 203  bind 49 200
clone 56 220  clone3 435 435  fork 57 -  vfork 58 -  setsid 112 157  setpgid 109 154
rt_sigaction 13 134  kill 62 129  tkill 200 130  tgkill 234 131
rt_sigqueueinfo 129 138  rt_tgsigqueueinfo 297 240
pidfd_send_signal 424 424  pidfd_getfd 438 438  process_madvise 440 440  process_mrelease 448 448
ptrace 101 117  process_vm_readv 310 270  process_vm_writev 311 271  kcmp 312 272
prlimit64 302 261  setpriority 141 140  ioprio_set 251 30  migrate_pages 256 238  move_pages 279 239
sched_setaffinity 203 122  sched_setparam 142 118  sched_setscheduler 144 119  sched_setattr 314 274
memfd_create 319 279  memfd_secret 447 447  shmget 29 194  shmat 30 196  shmctl 31 195
semget 64 190  semop 65 193  semctl 66 191  semtimedop 220 192
msgget 68 186  msgsnd 69 189  msgrcv 70 188  msgctl 71 187  mq_open 240 180  mq_unlink 241 181
io_uring_setup 425 425  io_uring_enter 426 426  io_uring_register 427 427
unshare 272 97  setns 308 268  bpf 321 280  perf_event_open 298 241  userfaultfd 323 282
add_key 248 217  request_key 249 218  keyctl 250 219  syslog 103 116  sync 162 81  syncfs 306 267
inotify_add_watch 254 27  fanotify_init 300 262  seccomp 317 277  mmap 9 222  prctl 157 167
"""

# Later calls are answered with ENOSYS, as an older kernel would.
LAST_REVIEWED = 462

_MACHINE = os.uname().machine if sys.platform == "linux" and sys.maxsize > 1 << 32 else ""
_COLUMN, AUDIT_ARCH = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}.get(_MACHINE, (0, 0))


def _numbers() -> dict[str, int]:
    cells = TABLE.split() if _COLUMN else []
    pairs = zip(cells[::3], cells[_COLUMN::3], strict=True)
    return {name: int(number) for name, number in pairs if number != "-"}


NUMBER = _numbers()
NAME = {number: name for name, number in NUMBER.items()}
