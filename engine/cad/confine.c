#include "engine/cad/confine.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/bytes.h"
#include "engine/pool/syscalls.h"

enum {
    READ = LANDLOCK_ACCESS_FS_READ_FILE,
    RUN = READ | LANDLOCK_ACCESS_FS_EXECUTE,
    LIST = LANDLOCK_ACCESS_FS_READ_DIR,
    OWN = READ | LIST | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
          LANDLOCK_ACCESS_FS_REMOVE_FILE,
    EVERYTHING = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1, /* that Landlock's first version knows */
};

/* A path that this system lacks needs no rule. */
static void allow(int rules, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {.allowed_access = access,
                                              .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd >= 0) {
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        close(rule.parent_fd);
    }
}

bool confine_files(const char *program) {
    static const char *const LIBRARIES[] = {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"};
    static const char *const SCRIPTS[] = {"/usr/share/tcltk", "/usr/share/tcl8.6",
                                          "/usr/share/opencascade/resources",
                                          "/usr/local/share/opencascade/resources"};
    struct landlock_ruleset_attr handled = {.handled_access_fs = EVERYTHING};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++)
        allow(rules, LIBRARIES[i], RUN | LIST);
    for (size_t i = 0; i < COUNT_OF(SCRIPTS); i++)
        allow(rules, SCRIPTS[i], READ | LIST);
    allow(rules, "/etc/ld.so.cache", READ);
    allow(rules, program, RUN);
    allow(rules, ".", OWN);
    bool confined =
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return confined;
}

bool confine_calls(const char *program) {
    const CallIf conditional[] = {
        {SCMP_SYS(execve), SCMP_A0(SCMP_CMP_EQ, (uintptr_t)program)},
        {SCMP_SYS(clone), SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)},
        {SCMP_SYS(prlimit64), SCMP_A2(SCMP_CMP_EQ, 0)}, /* to look, not to set */
        {SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_LE, F_GETFL)},
    };
    return syscalls_allow_only(
        "openat open read pread64 lseek unlink unlinkat fstat newfstatat stat lstat statx "
        "access faccessat readlink readlinkat getcwd getdents64 sched_getaffinity "
        "arch_prctl set_tid_address getuid uname times getrusage",
        conditional, COUNT_OF(conditional));
}
