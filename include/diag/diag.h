/* libdiag: say where and why something is wrong. This header includes the whole API, except
 * <diag/terminal.h>, which is not ISO C.
 *
 * What holds for every function, unless its comment says otherwise:
 *
 * Ownership  The engine owns all that is made from it, so a host may longjmp and leak nothing.
 *            Strings are copied. Rules are not: they are static in the host.
 * Failure    A NULL handle is inert: the call does nothing and returns zero, false or NULL. When
 *            memory runs out the call does what it can, and diag_engine_finish returns false.
 * Threads    One thread uses an engine at a time. There is no global state.
 * Options    Write them with designated initialisers. Zero and NULL mean the default, and so
 *            does a NULL pointer to the struct. Leave `reserved` zero.
 * Suffixes   `_v` takes a va_list. `_n` takes text and its size, and formats nothing.
 */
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
