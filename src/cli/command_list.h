/* Every subcommand and option. The parser, `cudart-lite --help` and the manual all come from these
   tables. After changing them, run scripts/write_manual.py. */
#ifndef CLI_COMMAND_LIST_H
#define CLI_COMMAND_LIST_H

/* X(name, its function, what it takes after its options, that as the usage gives it, meaning) */
#define EVERY_COMMAND(X)                                                                         \
    X("run", run, A_PROGRAM, "[--] PROGRAM [ARGUMENT]...",                                       \
      "Runs a program and its children on the cudart-lite CUDA runtime.")                        \
    X("report", report, A_PROGRAM, "[--] PROGRAM [ARGUMENT]...",                                 \
      "Runs it too, and then explains its faults, hangs, leaks and blocking calls.")             \
    X("status", print_status, ONE_PROCESS, "[PID]",                                              \
      "Shows what a job that runs under report is waiting for: that of this process, or all of " \
      "yours.")                                                                                  \
    X("image", make_image, A_PROGRAM, "-o FILE|--root FOLDER [--] PROGRAM [ARGUMENT]...",        \
      "Writes a container image that holds a program and what it needs.")                        \
    X("doctor", doctor, ONE_FILE, "[PROGRAM|LIBRARY]",                                           \
      "Checks the driver and the devices, and whether a file can use cudart-lite.")              \
    X("env", print_variables, ONE_FILE, "[PROGRAM]", "Prints the variables that run would set.") \
    X("path", print_path, NO_OPERAND, "",                                                        \
      "Prints the folder of the runtime library, by default that of CUDA 13.")

/* X(the subcommands that take it or "" for all, name, its value as the usage gives it, kind, its
     field in Options, what it takes as a message gives it, meaning)
   A choice's value is its place in the list. */
#define EVERY_OPTION(X)                                                                            \
    X("", "--cuda", "12|13", MAJOR_VERSION, major, "12 or 13",                                     \
      "Use this major version of CUDA, instead of working it out.")                                \
    X("", "--help", "", SWITCH, help, "", "Print the help.")                                       \
    X("", "-h", "", SWITCH, help, "", "The same as --help.")                                       \
    X("", "--version", "", SWITCH, version, "", "Print the version.")                              \
    X("run", "--require", "", SWITCH, require, "",                                                 \
      "Fail, rather than run the program without cudart-lite.")                                    \
    X("run report", "--check-peers", "", SWITCH, check_peers, "",                                  \
      "Check the links between devices first, unless that was done since the boot, and deny peer " \
      "access where it fails.")                                                                    \
    X("run report image", "--lean", "", SWITCH, lean, "",                                          \
      "Halve the memory that each context takes. Some recursive kernels then fault.")              \
    X("run report env image", "--memory", "SIZE", TEXT, memory,                                    \
      "a size such as 6G, or a share such as 25%",                                                 \
      "Limit each process to this much of each device: a size, or a share such as 25%.")           \
    X("report", "--json", "FILE", TEXT, json_file, "a file name",                                  \
      "Also write the report as JSON. %p in the name stands for the process id.")                  \
    X("report", "--trace", "FILE", TEXT, trace_file, "a file name",                                \
      "Also write the calls as a Chrome trace.")                                                   \
    X("report", "--stuck", "TIME", DURATION, stuck_ns, "a time such as 60s, 5m or 1.5h",           \
      "Print the status once a call has waited this long, and let the job go on.")                 \
    X("image", "-o", "FILE", TEXT, output, "a file name",                                          \
      "Write an OCI archive. - stands for stdout.")                                                \
    X("image", "--root", "FOLDER", TEXT, root, "a file name",                                      \
      "Write the files to an empty folder instead.")                                               \
    X("image", "--with", "FILE", TEXTS, extra_files, "a file name",                                \
      "Add a library, a file or a folder. May be repeated.")                                       \
    X("image", "--env", "NAME=VALUE", TEXTS, variables, "NAME=VALUE",                              \
      "Set a variable in the image. May be repeated.")                                             \
    X("image", "--from-run", "", SWITCH, from_run, "",                                             \
      "Run the program once, and add the libraries that it opens.")                                \
    X("image", "--tag", "NAME[:VERSION]", TEXT, tag, "a name",                                     \
      "Name the image. The default is the program's name, and latest.")                            \
    X("doctor", "--peers", "", SWITCH, peers, "",                                                  \
      "Also measure the bandwidth and latency of each link, and show the topology.")               \
    X("doctor status", "--json", "", SWITCH, json, "", "Report in JSON.")                          \
    X("env", "--format", "shell|systemd|container", ENV_FORMAT, format,                            \
      "shell, systemd or container",                                                               \
      "Print for a shell (the default), a systemd unit, or a container's env file.")

#endif
