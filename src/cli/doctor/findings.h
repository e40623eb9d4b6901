/* The doctor's findings, and the two ways to print them. */
#ifndef DOCTOR_FINDINGS_H
#define DOCTOR_FINDINGS_H

#include "cli/doctor/machine.h"
#include "cli/doctor/peers.h"

typedef struct {
    Machine machine;
    Peers peers;
    const char *file; /* NULL if none was named */
    Survey survey;
    List majors, missing_imports;
    const char *front_reason; /* why the driver front is off, or NULL if it is on */
    bool runtime_serves;      /* our runtime would serve the file */
    List problem_codes, problems;
    List notes; /* worth knowing, but no reason to fail */
} Report;

void add_problem(Report *report, const char *code, const char *message);
/* The folders are those of a Python interpreter, or none. */
void judge_kernels(Report *report, List package_folders);
/* Needs the machine's devices. It stores a verdict for `run`. */
void examine_peers(Report *report, bool timed);

void print_as_text(const Report *report);
void print_socket_as_text(const Peers *peers, int device);
void print_peers_as_text(const Peers *peers);
void print_as_json(const Report *report);
void print_socket_as_json(const Peers *peers, int device);
void print_peers_as_json(const Peers *peers);

#endif
