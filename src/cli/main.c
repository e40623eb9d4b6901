/* Reads the command line, and calls the subcommand that it names. */
#include "cli/command_list.h"
#include "cli/duration.h"
#include "cli/options.h"
#include "cli/peers/messages.h"
#include "cli/status.h"
#include "cli/text.h"
#include "os/setting_list.h"
#include "os/setting_syntax.h"

#include <getopt.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int (*main)(const Options *options);
    enum {
        NO_OPERAND,
        ONE_FILE,    /* or none; options may follow it */
        ONE_PROCESS, /* likewise */
        A_PROGRAM    /* all that follows it belongs to that program */
    } takes;
    const char *usage, *meaning;
} Command;

typedef struct {
    const char *commands, *name, *value;
    enum {
        SWITCH,
        TEXT,
        TEXTS,
        DURATION,
        MAJOR_VERSION,
        ENV_FORMAT
    } kind;
    size_t field;
    const char *takes, *meaning;
} Flag;

enum {
    FIRST_LONG_CODE = 256 /* above every letter */
};

/* Each table ends with a row that has no name. */
#define COMMAND(...) {__VA_ARGS__},
static const Command COMMANDS[] = {EVERY_COMMAND(COMMAND){0}};

#define FLAG(commands, name, value, kind, field, takes, meaning) \
    {commands, name, value, kind, offsetof(Options, field), takes, meaning},
static const Flag FLAGS[] = {EVERY_OPTION(FLAG){0}};

#define SETTING_HELP(name, kind, words, when_on, takes, by_default, meaning)                      \
    "  CUDART_LITE_" #name "\n      " meaning "\n      Takes " takes ". Default: " by_default "." \
    "\n"

static void print_flag(const Flag *flag) {
    const int width = 15;
    const char *usage = *flag->value ? format("%s %s", flag->name, flag->value) : flag->name;
    const bool fits = strlen(usage) <= (size_t)width;
    if (!fits)
        printf("    %s\n", usage);
    printf("    %-*s %s\n", width, fits ? usage : "", flag->meaning);
}

static void print_help(void) {
    puts("Usage: cudart-lite COMMAND [OPTION]...");
    for (const Command *command = COMMANDS; command->name; command++) {
        printf("\ncudart-lite %s [OPTION]...%s%s\n  %s\n", command->name,
               *command->usage ? " " : "", command->usage, command->meaning);
        for (const Flag *flag = FLAGS; flag->name; flag++)
            if (strstr(flag->commands, command->name))
                print_flag(flag);
    }
    puts("\nFor every command:");
    for (const Flag *flag = FLAGS; flag->name; flag++)
        if (!*flag->commands)
            print_flag(flag);
    puts("\nEnvironment:\n" EVERY_SETTING(SETTING_HELP) "\nSee cudart-lite(1).");
}

static _Noreturn void refuse(const Command *command, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s; see cudart-lite --help\n", complaint);
    const bool passes_status_on = command && (command->main == run || command->main == report);
    exit(passes_status_on ? STATUS_NOT_RUN : STATUS_BAD_INPUT);
}

/* Returns the place of `text` among the flag's choices, or -1. */
static int place_among_choices(const Flag *flag, const char *text) {
    const List choices = split(flag->value, '|');
    Value value;
    for (size_t i = 0; i < choices.count; i++)
        if (normalise_value(text, &value) && strcmp(value.text, choices.items[i]) == 0)
            return (int)i;
    return -1;
}

/* Returns false if the flag does not take this text. */
static bool store(const Flag *flag, const char *text, Options *options) {
    void *field = (char *)options + flag->field;
    const int place = place_among_choices(flag, text);
    switch (flag->kind) {
    case SWITCH:
        *(bool *)field = true;
        return true;
    case MAJOR_VERSION:
        *(int *)field = 12 + place;
        return place >= 0;
    case ENV_FORMAT:
        *(EnvFormat *)field = (EnvFormat)place;
        return place >= 0;
    case DURATION:
        return parse_duration(text, field);
    case TEXT:
        *(const char **)field = text;
        break;
    case TEXTS:
        append(field, text);
        break;
    }
    /* A forgotten value must not make the next option one. */
    return *text && !starts_with(text, "--") && strcmp(text, "-o") != 0;
}

/* What getopt_long returns for the flag. */
static int code_of(const Flag *flag) {
    return starts_with(flag->name, "--") ? FIRST_LONG_CODE + (int)(flag - FLAGS) : flag->name[1];
}

/* Fills in the command's long options, and returns its short ones. Their leading "-" has the words
   read in order, whether or not POSIXLY_CORRECT is set. */
static const char *describe_flags(const Command *command, struct option *long_options) {
    const char *letters = "-:";
    for (const Flag *flag = FLAGS; flag->name; flag++) {
        const int argument = flag->kind == SWITCH ? no_argument : required_argument;
        if (*flag->commands && !strstr(flag->commands, command->name))
            continue;
        if (code_of(flag) >= FIRST_LONG_CODE)
            *long_options++ = (struct option){flag->name + 2, argument, NULL, code_of(flag)};
        else
            letters = format("%s%c%s", letters, code_of(flag), argument == no_argument ? "" : ":");
    }
    return letters;
}

/* Abbreviations are refused, since a new option could break a script that used one. */
static void take_flag(const Command *command, int code, const char *word, Options *options) {
    const Flag *flag = FLAGS;
    while (flag->name && code_of(flag) != code)
        flag++;
    const char *sign = strchr(word, '=');
    if (!flag->name || strcspn(word, "=") != strlen(flag->name) || (sign && flag->kind == SWITCH))
        refuse(command, format("unknown option %s", word));
    /* For -o=FILE, optarg would begin with the sign. */
    const char *text = sign ? sign + 1 : optarg;
    if (!store(flag, text ? text : "", options))
        refuse(command, format("%s takes %s", flag->name, flag->takes));
}

/* The first word is skipped. Reading stops at a program, or at an option that only prints. */
static Options parse(const Command *command, int count, char **words) {
    struct option long_options[sizeof FLAGS / sizeof *FLAGS] = {{0}};
    const char *letters = describe_flags(command, long_options);
    Options options = {.operands = words + 1};
    char **kept = options.operands;
    while (!options.help && !options.version) {
        char *word = words[optind];
        const int code = getopt_long(count, words, letters, long_options, NULL);
        if (code == -1)
            break;
        if (*word == '-') {
            take_flag(command, code == ':' ? optopt : code, word, &options);
            continue;
        }
        *kept++ = word;
        if (command->takes == A_PROGRAM)
            break;
    }
    while (optind < count)
        *kept++ = words[optind++];
    *kept = NULL;
    return options;
}

static void check_operands(const Command *command, const Options *options) {
    if (command->takes == A_PROGRAM && !options->operands[0])
        refuse(command, format("%s needs a program", command->name));
    if (command->main == make_image && !options->output == !options->root)
        refuse(command, "image needs either -o or --root, before the program");
    if (command->takes == NO_OPERAND && options->operands[0])
        refuse(command, format("%s takes no file", command->name));
    if (command->takes != A_PROGRAM && options->operands[0] && options->operands[1])
        refuse(command, format("%s takes one %s", command->name,
                               command->takes == ONE_FILE ? "file" : "process id"));
}

static int unless_output_was_lost(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("cudart-lite: cannot write the output");
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv) {
    if (argc < 2)
        refuse(NULL, "say run, report, status, image, doctor, env or path");
    if (strcmp(argv[1], TESTER_ARGUMENT) == 0)
        return serve_as_tester();
    const Command *command = COMMANDS;
    while (command->name && strcmp(argv[1], command->name) != 0)
        command++;
    Options options = {.help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0,
                       .version = strcmp(argv[1], "--version") == 0};
    if (command->name)
        options = parse(command, argc - 1, argv + 1);
    if (options.help)
        print_help();
    if (options.version)
        puts("cudart-lite " VERSION);
    if (options.help || options.version)
        return EXIT_SUCCESS;
    if (!command->name)
        refuse(NULL, format("unknown command %s", argv[1]));
    check_operands(command, &options);
    return unless_output_was_lost(command->main(&options));
}
