#include "cli/peers/verdict.h"

#include "cli/peers/child.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOUND_WORD "sound "
#define BROKEN_WORD "broken "
#define LAST_LINE "end"

enum {
    LARGEST_FILE = 1 << 20,
    LONGEST_WAIT_FOR_A_CHECK_MS = 180000,
    LOCK_POLL_MS = 20,
    LONGEST_WAIT_FOR_THE_DRIVER_S = 60
};

/* Returns NULL if there is no such place. The boot's id keeps machines that share a home apart. */
static const char *path_of_verdict(void) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    const char *boot = first_line_of("/proc/sys/kernel/random/boot_id");
    if (!cache || *cache != '/')
        cache = home && *home == '/' ? format("%s/.cache", home) : NULL;
    return cache && boot ? format("%s/cudart-lite/peers-%s", cache, boot) : NULL;
}

static int driver_version(void) {
    Tester tester = {0};
    Reply reply;
    send_request(&tester, &(Request){.task = TELL_VERSION});
    await_reply(&tester, LONGEST_WAIT_FOR_THE_DRIVER_S, &reply);
    dismiss(&tester);
    return reply.number;
}

static const char *heading(void) {
    static const char *text;
    if (!text) {
        const char *module = first_line_of("/proc/driver/nvidia/version");
        text = format("cudart-lite peer check 1, driver %d, %s", driver_version(),
                      module ? module : "no module");
    }
    return text;
}

/* Only the user's own file counts. */
static List read_lines(void) {
    const char *path = path_of_verdict();
    const int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    struct stat facts;
    if (file < 0)
        return (List){0};
    const bool is_own = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) &&
                        facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH)) &&
                        facts.st_size <= LARGEST_FILE;
    char *text = new_array(is_own ? (size_t)facts.st_size + 1 : 1, 1);
    const bool is_read = is_own && read(file, text, (size_t)facts.st_size) == facts.st_size;
    close(file);
    return is_read ? split(text, '\n') : (List){0};
}

/* The heading is left for the caller to check. */
static Verdict parse(List lines) {
    Verdict verdict = {0};
    for (size_t i = 1; i < lines.count; i++) {
        const char *line = lines.items[i];
        const bool is_sound = starts_with(line, SOUND_WORD);
        if (strcmp(line, LAST_LINE) == 0)
            return verdict;
        if ((!is_sound && !starts_with(line, BROKEN_WORD)) || !is_peer_list(strchr(line, ' ') + 1))
            break;
        append(is_sound ? &verdict.sound : &verdict.broken, strchr(line, ' ') + 1);
    }
    return (Verdict){0};
}

Verdict read_verdict(void) {
    const List lines = read_lines();
    return lines.count > 0 && strcmp(lines.items[0], heading()) == 0 ? parse(lines) : (Verdict){0};
}

List read_broken_pairs(void) {
    return parse(read_lines()).broken.count > 0 ? read_verdict().broken : (List){0};
}

static void make_folders_for(const char *path) {
    mkdir(folder_of(folder_of(path)), S_IRWXU);
    mkdir(folder_of(path), S_IRWXU);
}

static int lock = -1;

/* The wait is bounded, since the holder may have been stopped. */
void lock_verdict(void) {
    const char *path = path_of_verdict();
    if (!path)
        return;
    make_folders_for(path);
    lock = open(format("%s.lock", path), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                S_IRUSR | S_IWUSR);
    for (int waited = 0; lock >= 0 && waited < LONGEST_WAIT_FOR_A_CHECK_MS &&
                         flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         waited += LOCK_POLL_MS)
        usleep(LOCK_POLL_MS * 1000);
}

void unlock_verdict(void) {
    if (lock >= 0)
        close(lock);
    lock = -1;
}

/* The same whichever way the devices are numbered. */
const char *name_of_pair(const Links *links, const Link *link) {
    const char *one = uuid_text(&links->cards[link->from].names);
    const char *other = uuid_text(&links->cards[link->to].names);
    return strcmp(one, other) < 0 ? format("%s+%s", one, other) : format("%s+%s", other, one);
}

/* Readers take no lock, so the file is replaced in one step. */
static bool store(const Verdict *verdict) {
    const char *path = path_of_verdict();
    char *draft = format("%s.XXXXXX", path ? path : "");
    const int descriptor = path ? mkostemp(draft, O_CLOEXEC) : -1;
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!file)
        return false;
    fprintf(file, "%s\n", heading());
    for (size_t i = 0; i < verdict->sound.count; i++)
        fprintf(file, SOUND_WORD "%s\n", verdict->sound.items[i]);
    for (size_t i = 0; i < verdict->broken.count; i++)
        fprintf(file, BROKEN_WORD "%s\n", verdict->broken.items[i]);
    fputs(LAST_LINE "\n", file);
    const bool is_written = !ferror(file);
    const bool is_stored = fclose(file) == 0 && is_written && rename(draft, path) == 0;
    if (!is_stored)
        unlink(draft);
    return is_stored;
}

static void keep_the_others(const List *old, const Verdict *found, List *kept) {
    for (size_t i = 0; i < old->count; i++)
        if (!contains(&found->sound, old->items[i]) && !contains(&found->broken, old->items[i]))
            append(kept, old->items[i]);
}

Verdict update_verdict(const Links *links, bool *is_stored) {
    const Verdict old = read_verdict();
    Verdict verdict = {0};
    for (const Link *link = links->links; link < links->links + links->link_count; link++) {
        const Result result = result_for_pair(links, link);
        if (link->from < link->to && is_usable_pair(links, link) &&
            (result == SOUND || result >= CORRUPT))
            append(result == SOUND ? &verdict.sound : &verdict.broken, name_of_pair(links, link));
    }
    const bool has_news = verdict.sound.count + verdict.broken.count > 0;
    keep_the_others(&old.sound, &verdict, &verdict.sound);
    keep_the_others(&old.broken, &verdict, &verdict.broken);
    *is_stored = has_news && store(&verdict);
    return verdict;
}
