/* Checks at compile time that the public structs keep their sizes. Programs allocate these structs
 * themselves, so a change of size would break a program that was built against an older header. A
 * new field must take its room from the struct's `reserved` array. */
#include <diag/diag.h>

/* The sizes below do not describe machines with short enums or unusual pointers. */
#define USUAL_DATA_MODEL \
    (sizeof(diag_unit) == 4 && sizeof(void *) >= 4 && sizeof(size_t) == sizeof(void *))
/* Asserts that `type` is as large as this many pointers and this many more bytes. */
#define PIN_SIZE(type, pointers, bytes)                                                        \
    _Static_assert(!USUAL_DATA_MODEL || sizeof(type) == (pointers) * sizeof(void *) + (bytes), \
                   "the size of " #type " has changed")

PIN_SIZE(diag_allocator, 2, 0);
PIN_SIZE(diag_engine_options, 15, 0);
PIN_SIZE(diag_expectation, 13, 8);
PIN_SIZE(diag_loc, 1, 8);
PIN_SIZE(diag_palette, 13, 0);
PIN_SIZE(diag_position, 1, 8);
PIN_SIZE(diag_rule, 11, 0);
PIN_SIZE(diag_style, 8, 24);
PIN_SIZE(diag_suggester, 0, 2048);
PIN_SIZE(diag_tracker_options, 10, 0);
PIN_SIZE(diag_verify_options, 11, 0);
PIN_SIZE(diag_wanted, 70, 0);
PIN_SIZE(diag_writer, 3, 0);
