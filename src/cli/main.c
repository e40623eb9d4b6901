/* Reads the command line, and calls the subcommand that it names. */
#include "options.h"
#include "os/setting_list.h"
#include "status.h"
#include "text.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *name, *usage, *summary;
    /* If true, the first operand is a program, and all that follows it belongs to that program.
       Otherwise there is at most one operand, and options may follow it. */
    bool starts_a_program;
    int (*main)(const Options *options);
} Command;

static const Command COMMANDS[] = {
    {"run", "[--cuda 12|13] [--require] [--] PROGRAM [ARGUMENT]...",
     "Runs a program and its children on the cudart-lite CUDA runtime.", true, run},
    {"doctor", "[--cuda 12|13] [--peers] [--json] [PROGRAM or LIBRARY]",
     "Checks the driver and the devices, and whether a file can use cudart-lite.", false, doctor}};

static const struct {
    const char *command, *name, *summary;
    size_t field;
} FLAGS[] = {{"run", "--require", "Fail, rather than run the program without cudart-lite",
              offsetof(Options, require)},
             {"doctor", "--peers", "Copy a pattern between each pair of devices, and check it",
              offsetof(Options, peers)},
             {"doctor", "--json", "Report in JSON", offsetof(Options, json)}};

#define SETTING_HELP(name, kind, words, when_on, takes, by_default, meaning)                      \
    "  CUDART_LITE_" #name "\n      " meaning "\n      Takes " takes ". Default: " by_default "." \
    "\n"

static void print_help(void) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        printf("%-6s cudart-lite %s %s\n", i ? "" : "Usage:", COMMANDS[i].name, COMMANDS[i].usage);
    puts("");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        printf("%-8s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    puts("\n  --cuda N    Use this major version of CUDA, instead of working it out");
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        printf("  %-11s %s\n", FLAGS[i].name, FLAGS[i].summary);
    puts("  --help, --version\n\nEnvironment:");
    puts(EVERY_SETTING(SETTING_HELP));
    puts("See cudart-lite(1).");
}

static _Noreturn void refuse(const Command *command, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s; see cudart-lite --help\n", complaint);
    exit(command && command->starts_a_program ? STATUS_NOT_RUN : STATUS_BAD_INPUT);
}

static void answer_general_option(const char *word) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        print_help();
    else if (strcmp(word, "--version") == 0)
        puts("cudart-lite " VERSION);
    else
        return;
    exit(EXIT_SUCCESS);
}

static void set_flag(const Command *command, const char *word, Options *options) {
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (strcmp(FLAGS[i].command, command->name) == 0 && strcmp(FLAGS[i].name, word) == 0) {
            *(bool *)((char *)options + FLAGS[i].field) = true;
            return;
        }
    refuse(command, format("unknown option %s", word));
}

static Options parse(const Command *command, char **words) {
    Options options = {.operands = words};
    char **kept = words;
    for (; *words && !(command->starts_a_program && **words != '-'); words++) {
        const char *word = *words;
        answer_general_option(word);
        if (strcmp(word, "--") == 0) {
            words++;
            break;
        }
        if (strcmp(word, "--cuda") == 0 || starts_with(word, "--cuda=")) {
            const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : *++words;
            if (!value || (strcmp(value, "12") != 0 && strcmp(value, "13") != 0))
                refuse(command, "--cuda takes 12 or 13");
            options.major = (int)strtol(value, NULL, 10);
        } else if (*word == '-') {
            set_flag(command, word, &options);
        } else {
            *kept++ = *words;
        }
    }
    while (*words)
        *kept++ = *words++;
    *kept = NULL;
    if (command->starts_a_program && !options.operands[0])
        refuse(command, format("%s needs a program", command->name));
    if (!command->starts_a_program && options.operands[0] && options.operands[1])
        refuse(command, format("%s takes one file", command->name));
    return options;
}

int main(int argc, char **argv) {
    if (argc < 2)
        refuse(NULL, "say run or doctor");
    answer_general_option(argv[1]);
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        if (strcmp(argv[1], command->name) == 0) {
            const Options options = parse(command, argv + 2);
            return command->main(&options);
        }
    refuse(NULL, format("unknown command %s", argv[1]));
}
