/* Reads the command line, and calls the subcommand that it names. */
#include "cli/options.h"
#include "cli/status.h"
#include "cli/text.h"
#include "os/setting_list.h"
#include "os/setting_syntax.h"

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
    {"run", "[--cuda 12|13] [--require] [--lean] [--] PROGRAM [ARGUMENT]...",
     "Runs a program and its children on the cudart-lite CUDA runtime.", A_PROGRAM, run},
    {"report", "[--cuda 12|13] [--json FILE] [--trace FILE] [--lean] [--] PROGRAM [ARGUMENT]...",
     "Runs it too, and then explains its faults, leaks and blocking calls.", A_PROGRAM, report},
    {"image",
     "[--cuda 12|13] [--with FILE]... [--from-run] [--tag NAME] [--lean]\n                         "
     "-o IMAGE.tar | --root FOLDER [--] PROGRAM [ARGUMENT]...",
     "Writes a container image that holds a program and what it needs.", A_PROGRAM, make_image},
    {"doctor", "[--cuda 12|13] [--peers] [--json] [PROGRAM or LIBRARY]",
     "Checks the driver and the devices, and whether a file can use cudart-lite.", ONE_FILE,
     doctor},
    {"env", "[--cuda 12|13] [--format shell|systemd|container] [PROGRAM]",
     "Prints the variables that run would set.", ONE_FILE, print_variables},
    {"path", "[--cuda 12|13]", "Prints the folder of the runtime library.", NO_OPERAND,
     print_path}};

typedef struct {
    const char *commands, *name;
    const char *value; /* NULL for a switch */
    const char *summary;
    size_t field;
} Flag;

#define FIELD(name) offsetof(Options, name)
static const Flag FLAGS[] = {
    {"run", "--require", NULL, "Fail, rather than run the program without cudart-lite",
     FIELD(require)},
    {"run report image", "--lean", NULL, "Halve the memory that each context takes", FIELD(lean)},
    {"report", "--json", "FILE", "Also write the report as JSON", FIELD(json_file)},
    {"report", "--trace", "FILE", "Also write the calls as a Chrome trace", FIELD(trace_file)},
    {"image", "-o", "FILE", "Write an OCI archive", FIELD(output)},
    {"image", "--root", "FOLDER", "Write the files to an empty folder instead", FIELD(root)},
    {"image", "--with", "FILE", "Add a library, a file or a folder", FIELD(extra_files)},
    {"image", "--from-run", NULL, "Run the program once, and add the libraries that it opens",
     FIELD(from_run)},
    {"image", "--tag", "NAME", "Name the image", FIELD(tag)},
    {"doctor", "--peers", NULL, "Copy a pattern between each pair of devices, and check it",
     FIELD(peers)},
    {"doctor", "--json", NULL, "Report in JSON", FIELD(json)}};

#define SETTING_HELP(name, kind, words, when_on, takes, by_default, meaning)                      \
    "  CUDART_LITE_" #name "\n      " meaning "\n      Takes " takes ". Default: " by_default "." \
    "\n"

static void print_help(void) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        printf("%-6s cudart-lite %s %s\n", i ? "" : "Usage:", COMMANDS[i].name, COMMANDS[i].usage);
    puts("");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        printf("%-8s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    puts("\n  --cuda N       Use this major version of CUDA, instead of working it out");
    puts("  --format F     Print for a shell, a systemd unit, or a container's env file");
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
        printf("  %-14s %s\n", format("%s %s", flag->name, flag->value ? flag->value : ""),
               flag->summary);
    puts("  --help, --version\n\nEnvironment:");
    puts(EVERY_SETTING(SETTING_HELP));
    puts("See cudart-lite(1).");
}

static _Noreturn void refuse(const Command *command, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s; see cudart-lite --help\n", complaint);
    const bool passes_status_on = command && (command->main == run || command->main == report);
    exit(passes_status_on ? STATUS_NOT_RUN : STATUS_BAD_INPUT);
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

static bool is_option(const char *word, const char *name) {
    return strcmp(word, name) == 0 || starts_with(word, format("%s=", name));
}

static const char *value_of(char ***words) {
    return strchr(**words, '=') ? strchr(**words, '=') + 1 : *++*words;
}

static void set_flag(const Command *command, char ***words, Options *options) {
    const Flag *flag = FLAGS;
    while (!strstr(flag->commands, command->name) ||
           !(flag->value ? is_option(**words, flag->name) : strcmp(**words, flag->name) == 0))
        if (++flag == FLAGS + COUNT_OF(FLAGS))
            refuse(command, format("unknown option %s", **words));
    void *field = (char *)options + flag->field;
    if (!flag->value) {
        *(bool *)field = true;
        return;
    }
    const char *value = value_of(words);
    /* A forgotten value must not make the next option one. */
    if (!value || !*value || starts_with(value, "--") || strcmp(value, "-o") == 0)
        refuse(command, format("%s takes a %s", flag->name,
                               strcmp(flag->value, "NAME") == 0 ? "name" : "file name"));
    if (field == &options->extra_files)
        append(field, value);
    else
        *(const char **)field = value;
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
        } else if (*word == '-') {
            set_flag(command, &words, &options);
        } else {
            *kept++ = *words;
        }
    }
    while (*words)
        *kept++ = *words++;
    *kept = NULL;
    if (command->takes == A_PROGRAM && !options.operands[0])
        refuse(command, format("%s needs a program", command->name));
    if (command->main == make_image && !options.output == !options.root)
        refuse(command, "image needs either -o or --root, before the program");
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
        refuse(NULL, "say run, report, image, doctor, env or path");
    answer_general_option(argv[1]);
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        if (strcmp(argv[1], command->name) == 0) {
            const Options options = parse(command, argv + 2);
            return unless_output_was_lost(command->main(&options));
        }
    refuse(NULL, format("unknown command %s", argv[1]));
}
