/* A CUDA call may not hold the interpreter's lock, and taking it could deadlock. So this reads only
   the thread's own frames, and calls only those of CPython's functions that allocate nothing and
   count no references. None of those leads from one frame to the next, hence the offsets. */
#include "recorder/python_line.h"

#include "observe/table.h"
#include "os/unhooked.h"
#include "recorder/record.h"

#include <iconv.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <wchar.h>

enum {
    DEEPEST = 200,
    LONGEST_NAME = 1024,
    MOST_LINES = 1 << 18,
    REMEMBERED_FILES = 1 << 12,
    OLDEST_MINOR = 10,
    TP_MEMBERS = 72,      /* Py_tp_members */
    BYTECODE_IN_11 = 184, /* co_code_adaptive */
    POINTER_TAGS = 3,
    DIRECT = -1
};

typedef struct {
    int c_frame;       /* in a thread's state, or DIRECT if that holds the current frame itself */
    int current_frame; /* in either */
    int previous, code, instruction;
} Layout;

/* From 3.10 to 3.15. */
static const Layout LAYOUTS[] = {{DIRECT, 24, 24, 32, 96}, {56, 8, 48, 32, 56},
                                 {56, 0, 8, 0, 56},        {DIRECT, 72, 8, 0, 56},
                                 {DIRECT, 72, 8, 0, 56},   {DIRECT, 72, 8, 0, 56}};

/* PyMemberDef, which is part of the stable ABI. */
typedef struct {
    const char *name;
    int type;
    ssize_t offset;
    int flags;
    const char *doc;
} Member;

typedef struct {
    void *(*thread_state)(void);
    int (*is_finalizing)(void);
    int (*line_of_frame)(const void *frame); /* NULL in 3.11 */
    int (*line_at)(const void *code, int offset);
    ssize_t (*read_text)(const void *text, wchar_t *to, ssize_t room);
    ssize_t (*length_of)(const void *text);
    const void *code_type;
    Layout layout;
    int type, file, name, first_line; /* offsets in a code object */
} Python;

static _Atomic(const Python *) python;
static Table lines;

static bool look_up(void *variable, const char *name) {
    void *address = UNHOOKED_DLSYM(RTLD_DEFAULT, name);
    memcpy(variable, (const void *)&address, sizeof address);
    return address;
}

#define FIND(variable, name) look_up((void *)&(variable), name)

static const char *field(const void *object, int offset) {
    return object ? *(const char *const *)((const char *)object + offset) : NULL;
}

static int offset_of(const Member *member, const char *name) {
    while (member->name && strcmp(member->name, name) != 0)
        member++;
    return member->name ? (int)member->offset : 0;
}

/* A build without the interpreter's lock has a longer head on each object. */
static int offset_of_type(const void *code_type) {
    const void *type_type = UNHOOKED_DLSYM(RTLD_DEFAULT, "PyType_Type");
    return field(code_type, sizeof(void *)) == type_type ? sizeof(void *) : 3 * sizeof(void *);
}

static bool describe_python(Python *found) {
    const char *(*version)(void) = NULL;
    const Member *(*slot_of)(const void *type, int slot) = NULL;
    const long minor = FIND(version, "Py_GetVersion") && strncmp(version(), "3.", 2) == 0
                           ? strtol(version() + 2, NULL, 10)
                           : 0;
    if ((size_t)(minor - OLDEST_MINOR) >= sizeof LAYOUTS / sizeof *LAYOUTS)
        return false;
    found->layout = LAYOUTS[minor - OLDEST_MINOR];
    FIND(found->line_of_frame,
         minor == OLDEST_MINOR ? "PyFrame_GetLineNumber" : "PyUnstable_InterpreterFrame_GetLine");
    if (!FIND(found->is_finalizing, minor < 13 ? "_Py_IsFinalizing" : "Py_IsFinalizing") ||
        !FIND(found->line_at, "PyCode_Addr2Line") || !FIND(found->code_type, "PyCode_Type") ||
        !FIND(found->read_text, "PyUnicode_AsWideChar") ||
        !FIND(found->length_of, "PyUnicode_GetLength") || !FIND(slot_of, "PyType_GetSlot"))
        return false;
    const Member *members = slot_of(found->code_type, TP_MEMBERS);
    found->type = offset_of_type(found->code_type);
    found->file = offset_of(members, "co_filename");
    found->name = offset_of(members, "co_name");
    found->first_line = offset_of(members, "co_firstlineno");
    return found->file && found->name && found->first_line && (found->line_of_frame || minor == 11);
}

bool find_python(void) {
    static atomic_flag is_kept = ATOMIC_FLAG_INIT;
    static Python kept;
    Python found = {0};
    if (!FIND(found.thread_state, "PyGILState_GetThisThreadState"))
        return false;
    if (describe_python(&found) && !atomic_flag_test_and_set(&is_kept)) {
        kept = found;
        python = &kept;
    }
    return true;
}

/* Returns NULL for the frames that the interpreter adds for itself. */
static const char *code_of(const Python *found, const char *frame) {
    const char *code = (const char *)((uintptr_t)field(frame, found->layout.code) & ~POINTER_TAGS);
    return field(code, found->type) == found->code_type ? code : NULL;
}

static size_t read_name(const Python *found, const char *text, wchar_t name[LONGEST_NAME]) {
    const ssize_t length = found->read_text(text, name, LONGEST_NAME - 1);
    name[length > 0 ? length : 0] = L'\0';
    return length > 0 ? (size_t)length : 0;
}

/* An installed file's name lives as long as its module, so its address can stand for it. The
   program's own may be those of a notebook's cells, whose addresses are reused. */
static bool is_installed(const Python *found, const char *file) {
    static _Atomic uint64_t installed[REMEMBERED_FILES];
    const uint64_t key = fold(fold(0, (uintptr_t)file), (uint64_t)found->length_of(file));
    wchar_t path[LONGEST_NAME];
    if (installed[key % REMEMBERED_FILES] == key)
        return true;
    read_name(found, file, path);
    if (!wcsstr(path, L"-packages/") && !wcsstr(path, L"/lib/python3") &&
        wcsncmp(path, L"<frozen", wcslen(L"<frozen")) != 0 && wcscmp(path, L"<shim>") != 0)
        return false;
    installed[key % REMEMBERED_FILES] = key;
    return true;
}

static const char *choose_frame(const Python *found) {
    const Layout layout = found->layout;
    const void *state = found->is_finalizing() ? NULL : found->thread_state();
    const char *frame = field(layout.c_frame == DIRECT ? state : field(state, layout.c_frame),
                              layout.current_frame);
    const char *innermost = NULL;
    for (int depth = 0; frame && depth < DEEPEST; depth++, frame = field(frame, layout.previous)) {
        const char *code = code_of(found, frame);
        if (code && !is_installed(found, field(code, found->file)))
            return frame;
        innermost = innermost || !code ? innermost : frame;
    }
    return innermost;
}

static Text as_utf8(wchar_t *text) {
    char bytes[4 * 3 * LONGEST_NAME] = "";
    char *from = (char *)text;
    char *to = bytes;
    size_t left = wcslen(text) * sizeof *text;
    size_t room = sizeof bytes - 1;
    iconv_t converter = iconv_open("UTF-8//IGNORE", "WCHAR_T");
    if (converter == (iconv_t)-1)
        return 0;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return intern(bytes);
}

__attribute__((cold, noinline)) static Text describe_line(const Python *found, const char *frame,
                                                          const wchar_t *path) {
    const char *code = code_of(found, frame);
    const int line = found->line_of_frame
                         ? found->line_of_frame(frame)
                         : found->line_at(code, (int)(field(frame, found->layout.instruction) -
                                                      code - BYTECODE_IN_11));
    wchar_t name[LONGEST_NAME];
    wchar_t text[3 * LONGEST_NAME];
    read_name(found, field(code, found->name), name);
    swprintf(text, sizeof text / sizeof *text, L"%ls:%d in %ls", path, line, name);
    return as_utf8(text);
}

Text python_line(void) {
    const Python *found = python;
    const char *frame = found ? choose_frame(found) : NULL;
    if (!frame)
        return 0;
    const char *code = code_of(found, frame);
    wchar_t path[LONGEST_NAME];
    const size_t length = read_name(found, field(code, found->file), path);
    uint64_t key = fold_bytes(fold(0, (uintptr_t)code), path, length * sizeof *path);
    key = fold(fold(key, (uintptr_t)field(frame, found->layout.instruction)),
               (uint64_t)*(const int *)(code + found->first_line));
    lock_record();
    const Entry *known = table_find(&lines, key);
    Text line = known ? (Text)known->value : 0;
    unlock_record();
    if (known)
        return line;
    line = describe_line(found, frame, path);
    lock_record();
    if (lines.count < MOST_LINES)
        table_add(&lines, (Entry){.key = key, .value = line});
    unlock_record();
    return line;
}
