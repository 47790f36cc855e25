#include "engine/pool/syscalls.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

static const char ALWAYS[] =
    "write writev close mmap munmap mremap mprotect madvise brk futex sched_yield "
    "rseq set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "getpid gettid clock_gettime nanosleep getrandom exit exit_group restart_syscall";

static bool allow_named(scmp_filter_ctx filter, const char *names) {
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name; name++)
        if (seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(*name), 0) != 0)
            return false;
    return true;
}

static bool allow_if(scmp_filter_ctx filter, CallIf rule) {
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, rule.call, 1, rule.when) == 0;
}

bool syscalls_allow_only(const char *names, const CallIf *conditional, size_t count) {
    /* This error makes the C library fall back from clone3, whose flags a filter cannot see, to clone. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    bool built = filter && seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0 &&
                 allow_named(filter, ALWAYS) && allow_named(filter, names) &&
                 allow_if(filter, (CallIf){SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, getpid())});
    for (size_t i = 0; built && i < count; i++)
        built = allow_if(filter, conditional[i]);
    bool loaded = built && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return loaded;
}
