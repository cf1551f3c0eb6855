/* The launcher: starts, confines and measures the runs of one supervisor.
 *
 *     supervisor --order, descriptors--> launcher --vfork--> program
 *                <--------reply---------          <--wait4--
 *                <--------bell----------
 *
 * Processes. The supervisor (supervisor/launcher.py) starts this program once, with no
 * capabilities and under the seccomp filter, so every run inherits both. The launcher is the parent
 * of each run's first process, and adopts its orphans. It reaps only when it is told to, so a
 * process id stays valid for as long as the supervisor holds it. It is small because a program's
 * peak memory starts from the size of whatever started it.
 *
 * Pipes. Descriptor 0 is a socket, which brings one order at a time and takes its reply. An order
 * either starts a program or collects one that has ended. Descriptor 1 is the bell: a byte written
 * there reaches the supervisor as a SIGCHLD of its own would. A run's streams, its Landlock ruleset
 * and its limits all come with the order, so no policy is decided here.
 *
 * The launcher ends when the socket closes, and on any fault of its own.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOCKET = 0, BELL = 1, MOST_DESCRIPTORS = 8 };
enum { LANDLOCK_ADD_RULE = 445, LANDLOCK_RESTRICT_SELF = 446, LANDLOCK_PATH_BENEATH = 1 };

/* A start is followed by a body: its limits, its mask of cores, and then the scratch folder, the
 * arguments and the environment as C strings. It carries the run's streams, and then the ruleset
 * and the seccomp listener if it has them. */
struct order {
    int64_t target, options; /* for wait4; a target of 0 starts a program instead */
    int64_t body_bytes, limits, mask_bytes, arguments, variables;
    int64_t streams, has_ruleset;
    int64_t own_proc_rights; /* what Landlock grants on the run's /proc/self */
    int64_t password;        /* as argument 3, it takes clone and setpgid through the filter */
    int64_t patience_ms;     /* how long to wait for the program's end before replying */
};

struct limit {
    int64_t kind;
    struct rlimit value;
};

struct reply {
    int64_t started, setup_errno, exec_errno;
    int64_t ended, status, cpu_us, peak_kib; /* `ended` is a process id, or 0 */
};

/* What a new process needs. It shares our memory until it has become the program. Its functions
 * never return, so they keep no struct on the stack, where a sanitizer's marks would go stale. */
struct run {
    const struct order *order;
    struct reply *reply;
    const int *descriptors;
    const struct limit *limits;
    const cpu_set_t *cores;
    char *scratch, **argv, **env;
};

static void require(int condition) {
    if (!condition) exit(1);
}

/* Only the process itself can name its /proc folder in time. */
static int restrict_files(int ruleset, uint64_t own_proc_rights) {
    static struct {
        uint64_t rights;
        int32_t folder;
    } rule;
    rule.rights = own_proc_rights;
    rule.folder = open("/proc/self", O_PATH | O_CLOEXEC);
    if (rule.folder >= 0 && syscall(LANDLOCK_ADD_RULE, ruleset, LANDLOCK_PATH_BENEATH, &rule, 0))
        return -1;
    return (int)syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0);
}

/* Returns 0, or -1 with errno set. supervisor/forker.py takes the same steps. */
static int confine(const struct run *run) {
    const struct order *order = run->order;
    static const sigset_t none;
    if (sigprocmask(SIG_SETMASK, &none, NULL) || prctl(PR_SET_PDEATHSIG, SIGKILL)) return -1;
    if (syscall(SYS_setpgid, 0, 0, 0, order->password) || chdir(run->scratch)) return -1;
    for (int i = 0; i < order->limits; i++)
        if (setrlimit((int)run->limits[i].kind, &run->limits[i].value)) return -1;
    if (order->mask_bytes && sched_setaffinity(0, (size_t)order->mask_bytes, run->cores)) return -1;
    if (order->has_ruleset &&
        restrict_files(run->descriptors[order->streams], (uint64_t)order->own_proc_rights))
        return -1;
    /* They were received in rising order from 3 up, so none is replaced before its turn. */
    for (int i = 0; i < order->streams; i++)
        if (dup2(run->descriptors[i], i) < 0) return -1;
    return 0;
}

static int become_program(void *argument) {
    const struct run *run = argument;
    if (confine(run)) {
        run->reply->setup_errno = errno;
    } else {
        execve(run->argv[0], run->argv, run->env);
        run->reply->exec_errno = errno;
    }
    return 127;
}

/* Takes `count` strings from `*text`, as an array that ends with a null pointer. */
static char **take_strings(char **text, int64_t count) {
    char **strings = calloc((size_t)count + 1, sizeof *strings);
    require(strings != NULL);
    for (int64_t i = 0; i < count; i++) {
        strings[i] = *text;
        *text += strlen(*text) + 1;
    }
    return strings;
}

/* Reads the order's body, and returns once the program runs or has failed to. */
static void start(const struct order *order, const int *descriptors, struct reply *reply) {
    static _Alignas(16) char stack[128 << 10];
    char *body = malloc((size_t)order->body_bytes);
    require(body && recv(SOCKET, body, (size_t)order->body_bytes, MSG_WAITALL) == order->body_bytes);
    char *cores = body + (size_t)order->limits * sizeof(struct limit);
    char *scratch = cores + order->mask_bytes, *text = scratch + strlen(scratch) + 1;
    char **argv = take_strings(&text, order->arguments);
    char **env = take_strings(&text, order->variables);
    struct run run = {order, reply, descriptors, (void *)body, (void *)cores, scratch, argv, env};

    /* The last two arguments change places between architectures, and the filter reads one. */
    reply->started = clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD,
                           &run, NULL, order->password, order->password);
    if (reply->started < 0) reply->setup_errno = errno;
    free(env);
    free(argv);
    free(body);
}

static void measure(int64_t target, int64_t options, struct reply *reply) {
    int status;
    struct rusage used;
    pid_t pid = wait4((pid_t)target, &status, (int)options, &used);
    if (pid <= 0) return;
    reply->ended = pid;
    reply->status = status;
    reply->cpu_us = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                    used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    reply->peak_kib = used.ru_maxrss;
}

/* Waits until a child changes state or `other` is readable. Returns whether a child did. */
static int await_child(int signals, int other, int timeout_ms) {
    struct pollfd events[] = {{signals, POLLIN, 0}, {other, POLLIN, 0}};
    struct signalfd_siginfo taken;
    require(poll(events, 2, timeout_ms) >= 0);
    return events[0].revents && read(signals, &taken, sizeof taken) > 0;
}

/* Returns how many descriptors came with the order, or -1 when the supervisor has gone. */
static int receive(struct order *order, int *descriptors) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
    struct iovec content = {order, sizeof *order};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1,
                             .msg_control = control, .msg_controllen = sizeof control};
    if (recvmsg(SOCKET, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof *order) return -1;
    require(!(message.msg_flags & MSG_CTRUNC));
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (!rights) return 0;
    size_t bytes = rights->cmsg_len - CMSG_LEN(0);
    memcpy(descriptors, CMSG_DATA(rights), bytes);
    return (int)(bytes / sizeof(int));
}

int main(void) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    int signals = signalfd(-1, &child, SFD_CLOEXEC);
    require(signals >= 0 && !sigprocmask(SIG_BLOCK, &child, NULL));
    require(!prctl(PR_SET_CHILD_SUBREAPER, 1) && !prctl(PR_SET_NAME, "launcher"));

    for (;;) {
        while (await_child(signals, SOCKET, -1)) /* a full bell is ringing already */
            require(write(BELL, &(char){SIGCHLD}, 1) == 1 || errno == EAGAIN);
        struct order order;
        struct reply reply = {0};
        int descriptors[MOST_DESCRIPTORS], count = receive(&order, descriptors);
        if (count < 0) return 0;
        if (order.target) {
            measure(order.target, order.options, &reply);
        } else {
            start(&order, descriptors, &reply);
            /* Most runs end within the patience, and so cost the supervisor one round trip. One
             * that makes a call which the supervisor must answer is handed over at once. */
            if (reply.started > 0 && order.patience_ms &&
                await_child(signals, descriptors[count - 1], (int)order.patience_ms))
                measure(reply.started, WNOHANG, &reply);
        }
        while (count) close(descriptors[--count]);
        require(write(SOCKET, &reply, sizeof reply) == sizeof reply);
    }
}
