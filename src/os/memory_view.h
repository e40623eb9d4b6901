/* A thread's memory protection key rights and NUMA policy, which decide what pages it may access
   and where its new pages go. A worker thread adopts those of the thread that it copies for. */
#ifndef OS_MEMORY_VIEW_H
#define OS_MEMORY_VIEW_H

typedef struct {
    unsigned key_rights;
    int numa_policy;
    unsigned long numa_nodes[16];
} MemoryView;

MemoryView view_of_this_thread(void);
/* `own` is this thread's view, and is updated. */
void adopt_view(MemoryView *own, const MemoryView *wanted);

#endif
