/* Importing is copying a report or a location into an engine, together with every source that it
 * points into, so that the copy depends on that engine alone. The engine keeps the imported sources
 * until it is reset, and uses them again when a later import needs equal ones. */
#ifndef DIAG_ENGINE_IMPORT_H
#define DIAG_ENGINE_IMPORT_H

#include "engine/engine.h"

/* Returns an open copy of the report, which the caller must put in one of the engine's lists. It
 * gets no context frames, and no policy is applied. Returns NULL if allocation fails. */
diag_tree *diag_import_tree(diag_engine *engine, const diag_tree *original);

/* Returns a copy of the location, or nowhere if allocation fails. */
diag_loc diag_import_loc(diag_engine *engine, diag_loc loc);

#endif
