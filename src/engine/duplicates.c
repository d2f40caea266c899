/* Finds repeats by a 64-bit fingerprint: of the whole report, or of the key given to diag_once. */
#include "source/lines.h"
#include "engine/engine.h"

/* 1 MiB of table. When it is full it starts again, so a late repeat may be shown twice. */
enum { MAX_FINGERPRINTS = 32768 };
/* How many bytes of a span are compared, and how many of its line on each side. */
enum { HASHED_BYTES = 64 };

/* Two inputs of one name and size may have the same word at the same place. */
static uint64_t hash_surroundings(uint64_t hash, diag_loc loc) {
    const diag_source *source = diag_text_source_of(loc);
    if (!source)
        return hash;
    loc = diag_loc_repair(loc);
    size_t before = diag_min(loc.start - diag_line_at(source, loc.start).start, HASHED_BYTES);
    size_t after = diag_min(diag_line_at(source, loc.end).end - loc.end, HASHED_BYTES);
    hash = diag_hash_slice(hash, diag_source_slice(source, loc.start - before, loc.start));
    return diag_hash_slice(hash, diag_source_slice(source, loc.end, loc.end + after));
}

/* By position and text, not by address: two tasks may each load the same header. */
static uint64_t hash_loc(uint64_t hash, diag_loc loc) {
    diag_position start = diag_loc_start(loc, DIAG_UNIT_BYTE);
    diag_slice text = diag_loc_text(loc);
    hash = diag_hash_number(diag_hash_slice(hash, diag_string(start.file)), text.size);
    hash = diag_hash_number(hash, diag_source_size(diag_source_of(loc)));
    hash = diag_hash_slice(hash, (diag_slice){text.bytes, diag_min(text.size, HASHED_BYTES)});
    hash = hash_surroundings(hash, loc);
    return diag_hash_number(hash, (uint64_t)start.line << 32 | start.column);
}

static uint64_t hash_node(uint64_t hash, const diag_report *node) {
    hash = diag_hash_number(diag_hash_number(hash, node->role), node->severity);
    hash = diag_hash_slice(diag_hash_slice(hash, node->message), diag_string(diag_rule_id(node)));
    uint64_t labels = 0; /* a sum, since their order does not show */
    const diag_label_info *label;
    for (size_t i = 0; (label = diag_report_label(node, i)) != NULL; i++)
        labels += hash_loc(diag_hash_slice(0, (diag_slice){label->text, label->size}), label->loc);
    for (const diag_fix *fix = NULL; (fix = diag_report_next_fix(node, fix)) != NULL;) {
        const diag_edit *edit;
        hash = diag_hash_slice(hash, fix->title);
        for (size_t i = 0; (edit = diag_fix_edit(fix, i)) != NULL; i++)
            hash = hash_loc(diag_hash_slice(hash, diag_edit_text(edit)), edit->loc);
    }
    return hash_loc(diag_hash_number(hash, labels), node->loc);
}

/* One header gives the same report however it was included, so the include note is left out. */
static uint64_t hash_report(const diag_report *report) {
    uint64_t hash = hash_node(0, report);
    const diag_report *last = report;
    for (const diag_report *node = report; (node = diag_report_next(report, node)) != NULL;) {
        if (node->role == DIAG_ROLE_INCLUDE)
            continue;
        for (; last != node->parent; last = last->parent) /* the shape of the tree counts too */
            hash = diag_hash_number(hash, 1);
        hash = hash_node(hash, node);
        last = node;
    }
    return hash;
}

bool diag_is_duplicate(diag_engine *engine, const diag_report *report) {
    uint64_t hash = hash_report(report);
    diag_table *seen = &engine->run.seen;
    if (diag_table_at(seen, hash))
        return true;
    if (seen->count == MAX_FINGERPRINTS)
        diag_table_free(&engine->heap, seen);
    diag_table_add(&engine->heap, seen, hash, engine); /* a set: any item but NULL will do */
    return false;
}

void diag_once(diag_report *report, const char *key, size_t size) {
    if (!diag_arena_of(report) || report->parent)
        return;
    uint64_t hash = (uintptr_t)diag_outermost_source(diag_source_of(report->loc));
    hash = diag_hash_number(diag_hash_slice(hash, diag_slice_of(key, size)), report->severity);
    hash = diag_rule_id(report) ? diag_hash_slice(hash, diag_string(report->rule->id))
                                : diag_hash_number(hash, (uintptr_t)report->rule);
    for (const diag_report *frame = diag_first_frame(report); frame; frame = frame->next_sibling)
        hash = diag_hash_slice(hash, frame->message);
    report->tree->once_key = hash | 1; /* 0 would mean no key */
}

bool diag_take_key(diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (tree->once_key == 0 || tree->root.severity == DIAG_FATAL)
        return true;
    if (diag_table_at(&engine->run.keys, tree->once_key))
        return false;
    diag_table_add(&engine->heap, &engine->run.keys, tree->once_key, engine);
    return true;
}

void diag_return_key(const diag_tree *tree) {
    diag_engine *engine = tree->engine;
    if (diag_table_at(&engine->run.keys, tree->once_key))
        diag_table_remove(&engine->run.keys, tree->once_key, engine);
}
