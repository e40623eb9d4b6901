/* Reads the command line, and calls the subcommand that it names. */
#include "options.h"
#include "os/setting_list.h"
#include "os/setting_syntax.h"
#include "status.h"
#include "text.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *name, *usage, *summary;
    enum {
        NO_OPERAND,
        ONE_FILE, /* or none; options may follow it */
        A_PROGRAM /* all that follows it belongs to that program */
    } takes;
    int (*main)(const Options *options);
} Command;

static const Command COMMANDS[] = {
    {"run", "[--cuda 12|13] [--require] [--] PROGRAM [ARGUMENT]...",
     "Runs a program and its children on the cudart-lite CUDA runtime.", A_PROGRAM, run},
    {"report", "[--cuda 12|13] [--json FILE] [--trace FILE] [--] PROGRAM [ARGUMENT]...",
     "Runs it too, and then explains its faults, leaks and blocking calls.", A_PROGRAM, report},
    {"doctor", "[--cuda 12|13] [--peers] [--json] [PROGRAM or LIBRARY]",
     "Checks the driver and the devices, and whether a file can use cudart-lite.", ONE_FILE,
     doctor},
    {"env", "[--cuda 12|13] [--format shell|systemd|container] [PROGRAM]",
     "Prints the variables that run would set.", ONE_FILE, print_variables},
    {"path", "[--cuda 12|13]", "Prints the folder of the runtime library.", NO_OPERAND,
     print_path}};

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
    puts("  --format F  Print for a shell, a systemd unit, or a container's env file");
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        printf("  %-11s %s\n", FLAGS[i].name, FLAGS[i].summary);
    puts("  --json FILE, --trace FILE\n              Also write the report as JSON, or the calls "
         "as a Chrome trace");
    puts("  --help, --version\n\nEnvironment:");
    puts(EVERY_SETTING(SETTING_HELP));
    puts("See cudart-lite(1).");
}

static _Noreturn void refuse(const Command *command, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s; see cudart-lite --help\n", complaint);
    exit(command && command->takes == A_PROGRAM ? STATUS_NOT_RUN : STATUS_BAD_INPUT);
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

static bool is_option(const char *word, const char *name) {
    return strcmp(word, name) == 0 || starts_with(word, format("%s=", name));
}

static const char *value_of(char ***words) {
    return strchr(**words, '=') ? strchr(**words, '=') + 1 : *++*words;
}

/* A forgotten file name must not make the next option one. */
static const char *file_name(const Command *command, char ***words, const char *option) {
    const char *name = value_of(words);
    if (!name || !*name || starts_with(name, "--"))
        refuse(command, format("%s takes a file to write", option));
    return name;
}

/* Reads the value of the option at `*words`, and returns its place among `choices`. */
static size_t choice(const Command *command, char ***words, const char *choices,
                     const char *complaint) {
    const char *text = value_of(words);
    Value value;
    size_t place = 0;
    if (!text || !normalise_value(text, &value) || !parse_word(&value, choices, &place))
        refuse(command, complaint);
    return place;
}

static Options parse(const Command *command, char **words) {
    Options options = {.operands = words};
    char **kept = words;
    for (; *words && !(command->takes == A_PROGRAM && **words != '-'); words++) {
        const char *word = *words;
        answer_general_option(word);
        if (strcmp(word, "--") == 0) {
            words++;
            break;
        }
        if (is_option(word, "--cuda")) {
            options.major = 12 + (int)choice(command, &words, "12 13", "--cuda takes 12 or 13");
        } else if (is_option(word, "--format") && command->main == print_variables) {
            options.format = (EnvFormat)choice(command, &words, "shell systemd container",
                                               "--format takes shell, systemd or container");
        } else if (is_option(word, "--json") && command->main == report) {
            options.json_file = file_name(command, &words, "--json");
        } else if (is_option(word, "--trace") && command->main == report) {
            options.trace_file = file_name(command, &words, "--trace");
        } else if (*word == '-') {
            set_flag(command, word, &options);
        } else {
            *kept++ = *words;
        }
    }
    while (*words)
        *kept++ = *words++;
    *kept = NULL;
    if (command->takes == A_PROGRAM && !options.operands[0])
        refuse(command, format("%s needs a program", command->name));
    if (command->takes == NO_OPERAND && options.operands[0])
        refuse(command, format("%s takes no file", command->name));
    if (command->takes == ONE_FILE && options.operands[0] && options.operands[1])
        refuse(command, format("%s takes one file", command->name));
    return options;
}

static int unless_output_was_lost(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("cudart-lite: cannot write the output");
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv) {
    if (argc < 2)
        refuse(NULL, "say run, report, doctor, env or path");
    answer_general_option(argv[1]);
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        if (strcmp(argv[1], command->name) == 0) {
            const Options options = parse(command, argv + 2);
            return unless_output_was_lost(command->main(&options));
        }
    refuse(NULL, format("unknown command %s", argv[1]));
}
