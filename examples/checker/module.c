/* A module's operations, the rules that it can break, and the warnings about it. */
#include "checker.h"

const diag_rule unknown_operation = {.id = "unknown-operation",
                                     .summary = "There is no such operation."};
const diag_rule unknown_attribute = {.id = "unknown-attribute",
                                     .summary = "The operation has no such attribute."};
const diag_rule unknown_value = {.id = "unknown-value",
                                 .summary = "No earlier line defines the value."};
const diag_rule unknown_type = {.id = "unknown-type", .summary = "There is no such element type."};
const diag_rule type_mismatch = {.id = "type-mismatch", .summary = "Two types do not agree."};

static const diag_rule unused_parameter = {
    .id = "unused-parameter",
    .severity = DIAG_WARNING,
    .group = "unused",
    .summary = "No operation reads the parameter.",
    .unnecessary = true,
};
static const diag_rule implicit_type = {
    .id = "implicit-type",
    .severity = DIAG_WARNING,
    .group = "style",
    .summary = "The result type is inferred, not declared.",
    .off_by_default = true,
};

void register_rules(diag_engine *engine) {
    static const diag_rule *const rules[] = {
        &unknown_operation, &unknown_attribute, &unknown_value, &unknown_type,
        &type_mismatch,     &unused_parameter,  &implicit_type};
    diag_register_rules(engine, rules, COUNT_OF(rules));
}

void *allocate(diag_engine *engine, size_t size) {
    void *block = calloc(1, size);
    if (!block)
        diag_emit_fatal(diag_error(engine, diag_nowhere(), "out of memory"));
    return block;
}

static size_t bucket_of(Token name) {
    size_t hash = 0;
    for (int i = 0; i < name.size; i++)
        hash = hash * 31 + (unsigned char)name.text[i];
    return hash % BUCKETS;
}

Op *add_op(Module *module, Token name) {
    Op *op = allocate(module->engine, sizeof *op);
    op->name = name;
    op->next_in_bucket = module->buckets[bucket_of(name)];
    module->buckets[bucket_of(name)] = op;
    *(module->last ? &module->last->next : &module->first) = op;
    return module->last = op;
}

Op *find_op(const Module *module, Token name) {
    Op *op = module->buckets[bucket_of(name)];
    while (op &&
           (op->name.size != name.size || memcmp(op->name.text, name.text, (size_t)name.size) != 0))
        op = op->next_in_bucket;
    return op;
}

void warn_about_style(const Module *module) {
    diag_engine *engine = module->engine;
    for (const Op *op = module->first; op; op = op->next) {
        if (op->opcode == PARAMETER && !op->is_used)
            diag_emit(diag_report_begin(engine, &unused_parameter, op->name.loc,
                                        "unused parameter '%.*s'", op->name.size, op->name.text));
        if (!diag_loc_source(op->type_loc) && diag_rule_is_enabled(engine, &implicit_type, op->loc))
            diag_emit(diag_report_begin(engine, &implicit_type, op->loc,
                                        "the type '%s' is not declared",
                                        show_type(engine, &op->type)));
    }
}

void clear_ops(Module *module) {
    for (Op *op = module->first, *next; op; op = next) {
        next = op->next;
        module->buckets[bucket_of(op->name)] = NULL;
        free(op);
    }
    module->first = module->last = NULL;
}
