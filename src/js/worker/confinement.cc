#include "js/worker/confinement.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <latch>
#include <thread>

#include "js/protocol.h"

namespace dremlin::js {
namespace {

#ifdef __aarch64__
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#endif

// Memory, clocks, signal handling, and the descriptors that are already open.
constexpr uint32_t kAllowedCalls[] = {
    SYS_recvmsg,        SYS_sendmsg,         SYS_mmap,       SYS_munmap,       SYS_mprotect,
    SYS_pkey_mprotect,  SYS_madvise,         SYS_mremap,     SYS_brk,          SYS_futex,
    SYS_clock_gettime,  SYS_gettimeofday,    SYS_getrusage,  SYS_getrandom,    SYS_clock_nanosleep,
    SYS_rt_sigprocmask, SYS_rt_sigaction,    SYS_getpid,     SYS_gettid,       SYS_rt_sigreturn,
    SYS_sched_yield,    SYS_restart_syscall, SYS_exit_group, SYS_clock_getres, SYS_ppoll,
    SYS_write};

}  // namespace

void ExitWithServer() {
  static std::latch started(1);
  std::thread([] {
    started.count_down();
    pollfd server{.fd = kWorkerSocket, .events = POLLRDHUP};
    while (ppoll(&server, 1, nullptr, nullptr) < 0 && errno == EINTR) {
    }
    _exit(0);
  }).detach();
  started.wait();
}

void ForbidSystemCalls() {
  syscall(SYS_close_range, kWorkerSocket + 1, ~0U, 0);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  const sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
  std::vector<sock_filter> filter = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0), refuse,
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const uint32_t call : kAllowedCalls) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(refuse);
  const sock_fprog program{static_cast<uint16_t>(filter.size()), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program);
}

}  // namespace dremlin::js
