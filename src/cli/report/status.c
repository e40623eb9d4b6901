/* cudart-lite status: asks the reports that are running what their jobs are waiting for. */
#include "cli/status.h"
#include "cli/options.h"
#include "cli/process.h"
#include "cli/quoting.h"
#include "cli/report/sockets.h"
#include "os/setting_syntax.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 60,
    DEEPEST_DESCENT = 1024
};

/* A listening socket has the flag 00010000, and its links show the same name. */
static List find_status_sockets(void) {
    FILE *table = fopen("/proc/net/unix", "re");
    List names = {0};
    for (char line[512]; table && fgets(line, sizeof line, table);) {
        const char *name = strstr(line, " @" STATUS_SOCKET_PREFIX);
        if (name && strstr(line, " 00010000 "))
            append(&names, format("%.*s", (int)strcspn(name + 2, "\n"), name + 2));
    }
    if (table)
        fclose(table);
    return names;
}

/* The line is like "12 (name) S 7 ...". Returns 0 if there is none. */
static long parent_of(long pid) {
    const char *line = first_line_of(format("/proc/%ld/stat", pid));
    const char *end_of_name = line ? strrchr(line, ')') : NULL;
    return end_of_name && strlen(end_of_name) > 4 ? strtol(end_of_name + 4, NULL, 10) : 0;
}

static bool descends_from(long pid, long ancestor) {
    for (int step = 0; pid > 0 && pid != ancestor && step < DEEPEST_DESCENT; step++)
        pid = parent_of(pid);
    return pid == ancestor && pid > 0;
}

/* Returns NULL if no whole answer came. Each ends with a line break. It closes the link. */
static const char *ask(int link, bool as_json) {
    const char request = as_json ? ASKS_FOR_JSON : ASKS_FOR_TEXT;
    set_patience(link, PATIENCE_SECONDS);
    send(link, &request, 1, MSG_NOSIGNAL);
    FILE *stream = fdopen(link, "r");
    if (!stream)
        return NULL;
    char *text = NULL;
    size_t room = 0;
    const ssize_t length = getdelim(&text, &room, '\0', stream);
    const char *answer =
        length > 0 && !ferror(stream) && text[length - 1] == '\n' ? format("%s", text) : NULL;
    free(text);
    fclose(stream);
    return answer;
}

typedef struct {
    List answers;
    bool has_strangers, has_failed;
} Inquiry;

/* `wanted` may be in the job, or have started the report. 0 stands for any. */
static void inquire_at(Inquiry *inquiry, const char *name, long wanted, bool as_json) {
    const int link = connect_to_name(name);
    if (link < 0)
        return;
    const struct ucred peer = peer_of(link);
    const bool is_wanted =
        !wanted || descends_from(wanted, peer.pid) || descends_from(peer.pid, wanted);
    inquiry->has_strangers |= is_wanted && peer.uid != geteuid();
    if (!is_wanted || peer.uid != geteuid()) {
        close(link);
        return;
    }
    const char *answer = ask(link, as_json);
    inquiry->has_failed |= !answer;
    if (answer)
        append(&inquiry->answers, answer);
    else
        fprintf(stderr, "cudart-lite: the report in process %d has ended, or does not answer\n",
                (int)peer.pid);
}

static void explain_silence(const Inquiry *inquiry, long wanted) {
    const char *cause = wanted && inquiry->has_strangers
                            ? format("the job of process %ld is another user's", wanted)
                        : wanted && access(format("/proc/%ld", wanted), F_OK) != 0
                            ? format("there is no process %ld", wanted)
                        : wanted
                            ? format("process %ld does not run under cudart-lite report", wanted)
                            : "none of your jobs runs under cudart-lite report";
    fprintf(stderr, "cudart-lite: %s%s\n", cause,
            wanted && (inquiry->has_strangers || !parent_of(wanted))
                ? ""
                : "; for one in a container, ask inside that container");
}

int print_status(const Options *options) {
    const char *operand = options->operands[0];
    Inquiry inquiry = {0};
    size_t wanted = 0;
    Value value;
    if (operand && !(normalise_value(operand, &value) && parse_count(&value, &wanted) &&
                     wanted > 0 && wanted <= INT_MAX)) {
        fprintf(stderr, "cudart-lite: status takes a process id, not %s\n", printable(operand));
        return STATUS_BAD_INPUT;
    }
    const List names = find_status_sockets();
    for (size_t i = 0; i < names.count; i++)
        inquire_at(&inquiry, names.items[i], (long)wanted, options->json);
    if (options->json)
        fputs("{\"format_version\": 1, \"version\": \"" VERSION "\", \"jobs\": [\n", stdout);
    for (size_t i = 0; i < inquiry.answers.count; i++)
        printf("%s%s", i == 0 ? "" : options->json ? "," : "\n", inquiry.answers.items[i]);
    if (options->json)
        puts("]}");
    if (inquiry.answers.count == 0 && !inquiry.has_failed)
        explain_silence(&inquiry, (long)wanted);
    return inquiry.answers.count > 0 && !inquiry.has_failed ? STATUS_HEALTHY : STATUS_UNHEALTHY;
}
