#include "options.h"
#include "status.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: cudart-lite run [--cuda 12|13] [--require] [--] PROGRAM [ARGUMENT]...\n"
    "       cudart-lite doctor [--cuda 12|13] [--peers] [--json] [PROGRAM or LIBRARY]\n"
    "\n"
    "run      Runs a program and its children on the cudart-lite CUDA runtime.\n"
    "doctor   Checks the driver and the devices, and whether a file can use cudart-lite.\n"
    "\n"
    "  --cuda N    Use this major version of CUDA, instead of working it out\n"
    "  --require   Fail, rather than run the program without cudart-lite\n"
    "  --peers     Copy a pattern between each pair of devices, and check it\n"
    "  --json      Report in JSON\n"
    "  --help, --version\n"
    "\n"
    "CUDART_LITE_DISABLE=1 makes `run` a plain exec. CUDART_LITE_LOG=error, info or trace\n"
    "shows what the runtime does. See cudart-lite(1).\n";

static _Noreturn void refuse(int status, const char *complaint) {
    fprintf(stderr, "cudart-lite: %s; see cudart-lite --help\n", complaint);
    exit(status);
}

static void answer_general_option(const char *word) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        fputs(HELP, stdout);
    else if (strcmp(word, "--version") == 0)
        puts("cudart-lite " VERSION);
    else
        return;
    exit(EXIT_SUCCESS);
}

/* All after the program belongs to the program, but the doctor's options may follow its file. */
static Options parse(char **words, bool running) {
    const int failure = running ? STATUS_NOT_RUN : STATUS_BAD_INPUT;
    Options options = {.operands = words};
    char **kept = words;
    for (; *words && !(running && **words != '-'); words++) {
        const char *word = *words;
        answer_general_option(word);
        if (strcmp(word, "--") == 0) {
            words++;
            break;
        }
        if (strcmp(word, "--cuda") == 0 || starts_with(word, "--cuda=")) {
            const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : *++words;
            if (!value || (strcmp(value, "12") != 0 && strcmp(value, "13") != 0))
                refuse(failure, "--cuda takes 12 or 13");
            options.major = (int)strtol(value, NULL, 10);
        } else if (running && strcmp(word, "--require") == 0) {
            options.require = true;
        } else if (!running && strcmp(word, "--json") == 0) {
            options.json = true;
        } else if (!running && strcmp(word, "--peers") == 0) {
            options.peers = true;
        } else if (*word == '-') {
            refuse(failure, format("unknown option %s", word));
        } else {
            *kept++ = *words;
        }
    }
    while (*words)
        *kept++ = *words++;
    *kept = NULL;
    if (running && !options.operands[0])
        refuse(failure, "run needs a program");
    if (!running && options.operands[0] && options.operands[1])
        refuse(failure, "doctor takes one file");
    return options;
}

int main(int argc, char **argv) {
    if (argc < 2)
        refuse(STATUS_BAD_INPUT, "say run or doctor");
    answer_general_option(argv[1]);
    const bool running = strcmp(argv[1], "run") == 0;
    if (!running && strcmp(argv[1], "doctor") != 0)
        refuse(STATUS_BAD_INPUT, format("unknown command %s", argv[1]));
    const Options options = parse(argv + 2, running);
    return running ? run(&options) : doctor(&options);
}
