/* LLVM's way to do the same jobs, for C callers. */
#ifndef LLVM_PEER_H
#define LLVM_PEER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Borrows text that ends in a NUL, as the file "in.c". */
void llvm_open(const char *text, size_t size);
/* "cannot convert '<type>' in argument <number>". Valid until the next call. */
const char *llvm_report(size_t start, size_t end, const char *type, int number);
/* By edit distance, with the length filter and the bound that clang uses. */
size_t llvm_closest(const char *typed, const char *const *names, const size_t *sizes, size_t count);

#ifdef __cplusplus
}
#endif

#endif
