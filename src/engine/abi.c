/* Hosts allocate these structs, so their sizes never change: a new field takes its room from
 * `reserved`. */
#include <diag/diag.h>

/* The sums below do not describe machines with short enums or unusual pointers. */
#define USUAL_DATA_MODEL \
    (sizeof(diag_unit) == 4 && sizeof(void *) >= 4 && sizeof(size_t) == sizeof(void *))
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
