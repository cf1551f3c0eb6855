/* The launcher: starts, confines and measures the runs of one supervisor.
 *
 *     supervisor --order, descriptors--> launcher --vfork--> program
 *                <--------reply---------          <--wait4--
 *                <--------bell----------
 *
 * Processes. The supervisor (supervisor/launcher.py) starts this program once, with no
 * capabilities and under the seccomp filter, so every run inherits both. The launcher is the parent
 * of each run's first process, and adopts its orphans. It sees a brief run through by itself. A
 * longer one is the supervisor's to watch and to kill, and is reaped only on its order. The
 * launcher is small, because a program's peak memory starts from the size of what started it.
 *
 * Pipes. Descriptor 0 is a socket, which brings one order at a time and takes its reply. Descriptor
 * 1 is the bell: a byte written there reaches the supervisor as a SIGCHLD of its own would. A run's
 * Landlock ruleset and its limits come with the order, so no policy is decided here. The orders:
 *
 *     START   starts a program on the stdin, stdout and stderr that come with the order.
 *     SERIES  runs a program on input after input, with new pipes for its stdout and stderr. It
 *             stops at the first run that needs the supervisor, and passes that run's pipes back.
 *     REAP    collects a process that has ended.
 *
 * The launcher ends when the socket closes, and on any fault of its own.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only glibc's clone is known to pass the password on to the kernel"
#endif

enum { START, SERIES, REAP };
enum { SOCKET, BELL };
enum { MOST_DESCRIPTORS = 5, RESULTS_BYTES = 64 << 10 };
enum { ADD_RULE = 445, RESTRICT_SELF = 446, PATH_BENEATH = 1 }; /* Landlock's */

/* An order is followed by its body: the limits, the mask of cores, the size of each input, then as
 * C strings the scratch folder, the input file, the arguments and the environment, then the inputs.
 * Its descriptors begin with the three streams, or for a series with the input file. */
struct order {
    int64_t kind, body_bytes;
    int64_t target, options; /* for REAP, as wait4 takes them */
    int64_t limits, mask_bytes, inputs, arguments, variables;
    int64_t ruleset, listener; /* places among the descriptors, or 0 for none */
    int64_t own_proc_rights;   /* what Landlock grants on the run's /proc/self */
    int64_t password;          /* as argument 3, it takes clone and setpgid through the filter */
    int64_t patience_ms;       /* how long to wait for a run's end */
    int64_t most_cpu_us, most_kib, most_output_bytes; /* a series stops at a run above these */
};

/* What became of one process. In a series, each finished run has one that is followed by its
 * output. All of those follow the order's own reply. */
struct reply {
    int64_t started, setup_errno, exec_errno;
    int64_t ended, status, cpu_us, peak_kib; /* `ended` is a process id, or 0 */
    int64_t wall_us, following_bytes;
};

struct limit {
    int64_t kind;
    struct rlimit value;
};

/* An order, taken apart. A new process shares this memory until it has become the program. */
struct run {
    struct order order;
    struct reply reply;
    int signals, streams[3], ruleset, listener;
    struct limit *limits;
    cpu_set_t *cores;
    int64_t *input_sizes;
    char *scratch, *input_path, **argv, **env, *inputs;
};

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
} control_message;

static void require(int condition) {
    if (!condition) exit(1);
}

/* In the new process. Its functions never return, so they keep no struct on the stack, where a
 * sanitizer's marks would go stale. supervisor/forker.py takes the same steps. */

static int restrict_files(const struct run *run) {
    static struct {
        int64_t rights;
        int32_t folder;
    } rule; /* Only the process itself can name its /proc folder in time. */
    rule.rights = run->order.own_proc_rights;
    rule.folder = open("/proc/self", O_PATH | O_CLOEXEC);
    if (rule.folder >= 0 && syscall(ADD_RULE, run->ruleset, PATH_BENEATH, &rule, 0)) return -1;
    return (int)syscall(RESTRICT_SELF, run->ruleset, 0);
}

static int confine(const struct run *run) {
    static const sigset_t none;
    size_t mask_bytes = (size_t)run->order.mask_bytes;
    if (sigprocmask(SIG_SETMASK, &none, NULL) || prctl(PR_SET_PDEATHSIG, SIGKILL)) return -1;
    if (syscall(SYS_setpgid, 0, 0, 0, run->order.password) || chdir(run->scratch)) return -1;
    if (mask_bytes && sched_setaffinity(0, mask_bytes, run->cores)) return -1;
    if (run->ruleset >= 0 && restrict_files(run)) return -1;
    for (int i = 0; i < 3; i++)
        if (dup2(run->streams[i], i) < 0) return -1;
    for (int i = 0; i < run->order.limits; i++)
        if (setrlimit((int)run->limits[i].kind, &run->limits[i].value)) return -1;
    return 0;
}

static int become_program(void *argument) {
    struct run *run = argument;
    if (confine(run)) {
        run->reply.setup_errno = errno;
    } else {
        execve(run->argv[0], run->argv, run->env);
        run->reply.exec_errno = errno;
    }
    return 127;
}

/* One run. */

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Waits until a child changes state or `other` is readable. Returns whether a child did. */
static int await_child(int signals, int other, int64_t timeout_ms) {
    struct pollfd events[] = {{signals, POLLIN, 0}, {other, POLLIN, 0}};
    struct signalfd_siginfo taken;
    require(poll(events, 2, (int)timeout_ms) >= 0);
    return events[0].revents && read(signals, &taken, sizeof taken) > 0;
}

static void reap(int64_t target, int64_t options, struct reply *reply) {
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

/* Returns when the program has ended, has outlasted the patience, or has made a system call that
 * the supervisor must answer. `fork` is one, so a run that ends here has left no process behind. */
static void start(struct run *run) {
    static _Alignas(16) char stack[128 << 10];
    const struct order *order = &run->order;
    struct reply *reply = &run->reply;
    int64_t began_us = now_us();
    /* The last two arguments change places between architectures, and the filter reads one. */
    reply->started = clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD,
                           run, NULL, order->password, order->password);
    if (reply->started < 0)
        reply->setup_errno = errno;
    else if (order->patience_ms && await_child(run->signals, run->listener, order->patience_ms))
        reap(reply->started, WNOHANG, reply);
    reply->wall_us = now_us() - began_us;
}

/* A series. */

static int unread_bytes(int pipe) {
    int count;
    require(!ioctl(pipe, FIONREAD, &count));
    return count;
}

static int is_empty(DIR *folder) {
    rewinddir(folder);
    return readdir(folder) && readdir(folder) && !readdir(folder); /* "." and ".." */
}

static int fill(int file, const char *content, int64_t size) {
    return pwrite(file, content, (size_t)size, 0) == size &&
           (lseek(file, 0, SEEK_END) == size || !ftruncate(file, size));
}

/* Returns the size of the results. If a run needs the supervisor, it is left in `run->reply`, and
 * its stdout and stderr in `pipes`. An input that cannot be written is left undone. */
static size_t run_series(struct run *run, int input_file, char *results, int pipes[2]) {
    const struct order *order = &run->order;
    struct reply *reply = &run->reply;
    size_t used = 0;
    DIR *scratch = opendir(run->scratch);
    for (int i = 0; scratch && i < order->inputs; i++) {
        if (!fill(input_file, run->inputs, run->input_sizes[i])) break;
        run->inputs += run->input_sizes[i];
        int input = open(run->input_path, O_RDONLY | O_CLOEXEC), output[2], errors[2];
        if (input < 0) break;
        require(!pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC));
        memcpy(run->streams, (int[]){input, output[1], errors[1]}, sizeof run->streams);
        start(run);
        for (int stream = 0; stream < 3; stream++) close(run->streams[stream]);

        int printed = unread_bytes(output[0]);
        size_t end = used + sizeof *reply + (size_t)printed;
        if (!reply->ended || reply->status || reply->cpu_us > order->most_cpu_us ||
            reply->peak_kib > order->most_kib || printed > order->most_output_bytes ||
            end > RESULTS_BYTES || unread_bytes(errors[0]) || !is_empty(scratch)) {
            pipes[0] = output[0], pipes[1] = errors[0];
            break;
        }
        reply->following_bytes = printed;
        memcpy(results + used, reply, sizeof *reply);
        for (used += sizeof *reply; used < end;) { /* a run can make its pipe give small pieces */
            ssize_t got = read(output[0], results + used, end - used);
            require(got > 0);
            used += (size_t)got;
        }
        *reply = (struct reply){0};
        close(output[0]);
        close(errors[0]);
    }
    if (scratch) closedir(scratch);
    return used;
}

/* Orders and replies. */

static char *take_bytes(char **text, size_t size) {
    *text += size;
    return *text - size;
}

static char *take_string(char **text) { return take_bytes(text, strlen(*text) + 1); }

static char **take_strings(char **text, int64_t count) {
    char **strings = calloc((size_t)count + 1, sizeof *strings);
    require(strings != NULL);
    for (int64_t i = 0; i < count; i++) strings[i] = take_string(text);
    return strings;
}

/* Reads the body of an order into `run`. Returns the memory that holds it. */
static char *receive_body(struct run *run, const int *descriptors) {
    const struct order *order = &run->order;
    size_t size = (size_t)order->body_bytes;
    char *body = malloc(size), *text = body;
    require(body && recv(SOCKET, body, size, MSG_WAITALL) == order->body_bytes);
    run->limits = (void *)take_bytes(&text, (size_t)order->limits * sizeof *run->limits);
    run->cores = (void *)take_bytes(&text, (size_t)order->mask_bytes);
    run->input_sizes = (void *)take_bytes(&text, (size_t)order->inputs * sizeof(int64_t));
    run->scratch = take_string(&text);
    run->input_path = take_string(&text);
    run->argv = take_strings(&text, order->arguments);
    run->env = take_strings(&text, order->variables);
    run->inputs = text;
    memcpy(run->streams, descriptors, sizeof run->streams);
    run->ruleset = order->ruleset ? descriptors[order->ruleset] : -1;
    run->listener = order->listener ? descriptors[order->listener] : -1;
    return body;
}

/* Returns how many descriptors came with the order. */
static int receive_order(struct order *order, int *descriptors) {
    control_message control;
    struct iovec content = {order, sizeof *order};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1,
                             .msg_control = &control, .msg_controllen = sizeof control};
    if (recvmsg(SOCKET, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof *order) exit(0);
    require(!(message.msg_flags & MSG_CTRUNC));
    size_t bytes = message.msg_controllen ? control.header.cmsg_len - CMSG_LEN(0) : 0;
    memcpy(descriptors, CMSG_DATA(&control.header), bytes);
    return (int)(bytes / sizeof(int));
}

/* Passes `pipes` on too, unless they are -1. */
static void send_reply(struct reply *reply, char *results, size_t size, int pipes[2]) {
    control_message control = {
        {.cmsg_len = CMSG_LEN(2 * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), pipes, 2 * sizeof(int));
    reply->following_bytes = (int64_t)size;
    struct iovec content[] = {{reply, sizeof *reply}, {results, size}};
    struct msghdr message = {.msg_iov = content, .msg_iovlen = 2, .msg_control = &control,
                             .msg_controllen = pipes[0] < 0 ? 0 : CMSG_SPACE(2 * sizeof(int))};
    require(sendmsg(SOCKET, &message, 0) == (ssize_t)(sizeof *reply + size));
    if (pipes[0] >= 0) close(pipes[0]), close(pipes[1]);
}

static void serve_order(int signals) {
    static char results[RESULTS_BYTES];
    struct run run = {.signals = signals};
    int descriptors[MOST_DESCRIPTORS] = {0}, pipes[2] = {-1, -1};
    int count = receive_order(&run.order, descriptors);
    size_t size = 0;
    if (run.order.kind == REAP) {
        reap(run.order.target, run.order.options, &run.reply);
    } else {
        char *body = receive_body(&run, descriptors);
        if (run.order.kind == START)
            start(&run);
        else
            size = run_series(&run, descriptors[0], results, pipes);
        free(run.env);
        free(run.argv);
        free(body);
    }
    while (count) close(descriptors[--count]);
    send_reply(&run.reply, results, size, pipes);
}

int main(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    sigaddset(&blocked, SIGXFSZ); /* under `ulimit -f`, writing an input must only fail */
    require(signals >= 0 && !sigprocmask(SIG_BLOCK, &blocked, NULL));
    require(!prctl(PR_SET_CHILD_SUBREAPER, 1) && !prctl(PR_SET_NAME, "launcher"));
    for (;;) {
        while (await_child(signals, SOCKET, -1)) /* a bell that is full is ringing already */
            require(write(BELL, &(char){SIGCHLD}, 1) == 1 || errno == EAGAIN);
        serve_order(signals);
    }
}
