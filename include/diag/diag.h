/* libdiag shows where and why something is wrong. These are the calls that most programs need, in
 * the order that they are needed:
 *
 *     diag_engine_new       Create the engine, which owns the sources and the reports.
 *     diag_output_add_text  Choose where reports are written, and how. The default is stderr.
 *     diag_source_load      Read an input file. For text in memory, use diag_source_add.
 *     diag_span             Make a location from two byte offsets in a source.
 *     diag_error            Begin an error at a location.
 *     diag_warning          Or begin a warning.
 *     diag_label            Underline a piece of the source, with a caption.
 *     diag_note             Add an explanation, which may point somewhere else.
 *     diag_help             Say what to do about the problem.
 *     diag_emit             Write the report. In a library, return it with diag_detach instead.
 *     diag_engine_finish    End the run. It returns false if there was an error.
 *     diag_engine_free      Free the engine and everything that it owns.
 *
 * This header includes the whole C API, except <diag/terminal.h>, which is not ISO C. A diagnostic
 * is called a report, and docs/concepts.md defines the library's other words.
 *
 * The following rules hold for every function, unless its own comment says otherwise:
 *
 *   Ownership  The engine owns everything that is made from it, so your program can longjmp
 *              without leaking. Strings are copied. Rules are not, so give them static storage.
 *   Failure    A call with a NULL handle does nothing, and returns zero, false or NULL. If an
 *              allocation fails, the call does what it can, and diag_engine_finish returns false.
 *   Threads    Only one thread may use an engine at a time. There is no global state.
 *   Options    Write option structs with designated initializers. A field that is zero or NULL
 *              has its default, and a NULL pointer means all defaults. Leave `reserved` zero.
 *   Suffixes   A function that ends in `_v` takes a va_list. One that ends in `_n` takes text
 *              and its size, and does not treat the text as a format. */
#ifndef DIAG_DIAG_H
#define DIAG_DIAG_H

#include <diag/base.h>
#include <diag/capture.h>
#include <diag/engine.h>
#include <diag/export.h>
#include <diag/fix.h>
#include <diag/inspect.h>
#include <diag/match.h>
#include <diag/output.h>
#include <diag/policy.h>
#include <diag/report.h>
#include <diag/source.h>
#include <diag/suggest.h>
#include <diag/verify.h>

#endif
