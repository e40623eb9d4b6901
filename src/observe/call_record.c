#include "observe/call_record.h"

#include "observe/current_call.h"
#include "os/string_list.h"

_Thread_local CurrentCall current_call;

#define NAME(name) #name "\0"
__extension__ static const char NAMES[] = "\0" EVERY_CALL(NAME);

const char *call_name(CallId id) {
    return nth_string(NAMES, id);
}

/* Returns the number of words that it wrote. */
static size_t record_struct(ArgumentKind kind, va_list *arguments, Word *words) {
    if (kind == ARGUMENT_DIM3) {
        const dim3 shape = va_arg(*arguments, dim3);
        words[0] = shape.x, words[1] = shape.y, words[2] = shape.z;
        return 3;
    }
    if (kind == ARGUMENT_EXTENT) {
        const struct cudaExtent box = va_arg(*arguments, struct cudaExtent);
        words[0] = box.width, words[1] = box.height, words[2] = box.depth;
        return 3;
    }
    if (kind == ARGUMENT_PITCHED) {
        const struct cudaPitchedPtr rows = va_arg(*arguments, struct cudaPitchedPtr);
        words[0] = (Word)rows.ptr, words[1] = rows.pitch;
        words[2] = rows.xsize, words[3] = rows.ysize;
        return 4;
    }
    if (kind == ARGUMENT_LOCATION) {
        const struct cudaMemLocation location = va_arg(*arguments, struct cudaMemLocation);
        words[0] = location.type, words[1] = (Word)location.id;
        return 2;
    }
    if (kind == ARGUMENT_FRAME) {
        words[0] = va_arg(*arguments, cudaEglFrame).planeCount;
        return 1;
    }
    /* An IPC handle grants access, so it is not recorded. Both kinds are passed alike. */
    (void)va_arg(*arguments, cudaIpcMemHandle_t);
    return 0;
}

void record_arguments(CallRecord *record, va_list *arguments) {
    Word *word = record->words;
    for (ArgumentKinds kinds = record->kinds; kinds; kinds >>= ARGUMENT_KIND_BITS) {
        const ArgumentKind kind = first_kind(kinds);
        /* NOLINTBEGIN(bugprone-branch-clone): the check ignores the type that va_arg takes */
        if (kind < ARGUMENT_INT)
            *word++ = (Word)va_arg(*arguments, const void *);
        else if (kind == ARGUMENT_INT)
            *word++ = (Word)va_arg(*arguments, int);
        else if (kind == ARGUMENT_SIZE)
            *word++ = (Word)va_arg(*arguments, size_t);
        else if (kind < ARGUMENT_DIM3)
            *word++ = (Word)va_arg(*arguments, unsigned);
        else
            word += record_struct(kind, arguments, word);
        /* NOLINTEND(bugprone-branch-clone) */
    }
}

/* Reading the last error is not itself a failure, whatever it returns. */
bool call_has_failed(CallId id, cudaError_t result) {
    return result != cudaSuccess && result != cudaErrorNotReady && id != CALL_cudaGetLastError &&
           id != CALL_cudaPeekAtLastError;
}
