/* The operations and their types. */
#include "checker.h"

#include <ctype.h>

const OpInfo op_infos[] = {
    [PARAMETER] = {"parameter", 0, {"layout", "metadata", "sharding"}, 3},
    [ADD] = {"add", 2, {"metadata", "sharding", "window"}, 3},
    [MULTIPLY] = {"multiply", 2, {"metadata", "sharding", "window"}, 3},
    [NEGATE] = {"negate", 1, {"metadata", "sharding"}, 2},
    [TRANSPOSE] = {"transpose", 1, {NULL}, 0},
    [DOT] = {"dot", 2, {"metadata", "precision", "sharding"}, 3},
    [CUSTOM_CALL] = {"custom_call", 1, {"target"}, 1},
};

static const char *const element_types[] = {"bf16", "f16", "f32", "f64", "i8", "i32", "i64"};

static void print_type(diag_text *out, const void *value) {
    const Type *type = value;
    diag_text_printf(out, "tensor<");
    for (int i = 0; i < type->rank; i++) {
        if (type->dims[i] == DYNAMIC)
            diag_text_printf(out, "?x");
        else
            diag_text_printf(out, "%ldx", type->dims[i]);
    }
    diag_text_printf(out, "%s>", type->element);
}

const char *show_type(diag_engine *engine, const Type *type) {
    return diag_show(engine, print_type, type);
}

static void print_op(diag_text *out, const void *value) {
    const Op *op = value;
    diag_text_printf(out, "%.*s = %s(", op->name.size, op->name.text, op_infos[op->opcode].name);
    for (int i = 0; i < op_infos[op->opcode].operand_count; i++)
        diag_text_printf(out, "%s%.*s", i > 0 ? ", " : "", op->operands[i]->name.size,
                         op->operands[i]->name.text);
    diag_text_printf(out, ")");
}

static bool parse_element(diag_engine *engine, Token element, Type *type) {
    for (size_t i = 0; i < COUNT_OF(element_types); i++)
        if (token_is(element, element_types[i]))
            type->element = element_types[i];
    if (type->element)
        return true;
    diag_report *r = diag_report_begin(engine, &unknown_type, element.loc,
                                       "unknown element type '%.*s'", element.size, element.text);
    diag_allowed(r, "element types", element.text, (size_t)element.size, element_types,
                 COUNT_OF(element_types));
    return diag_emit(r);
}

bool parse_type(diag_engine *engine, Token token, Type *type) {
    if (token.kind != WORD || strncmp(token.text, "tensor<", 7) != 0 ||
        token.text[token.size - 1] != '>')
        return diag_fail(engine, token.loc, "expected a type, such as 'tensor<4x8xf32>'");
    const char *at = token.text + 7;
    while (*at == '?' || isdigit((unsigned char)*at)) {
        size_t size = *at == '?' ? 1 : strspn(at, "0123456789");
        if (at[size] != 'x' || size > 9 || type->rank == MAX_RANK)
            return diag_fail(
                engine, token.loc,
                "a shape is up to %d sizes of up to 9 digits, each with an 'x' after it", MAX_RANK);
        type->dims[type->rank++] = *at == '?' ? DYNAMIC : strtol(at, NULL, 10);
        at += size + 1;
    }
    Token element = {WORD, at, token.size - 1 - (int)(at - token.text), token.loc,
                     token.is_from_macro};
    if (!token.is_from_macro) { /* or the offsets are those of the macro's use */
        element.loc.start += (uint32_t)(at - token.text);
        element.loc.end--;
    }
    return parse_element(engine, element, type);
}

static bool same_type(const Type *a, const Type *b) {
    return a->element == b->element && a->rank == b->rank &&
           memcmp(a->dims, b->dims, sizeof a->dims) == 0;
}

static bool fail_operands(diag_engine *engine, const Op *op, const char *need) {
    diag_report *r =
        diag_report_begin(engine, &type_mismatch, op->loc, "the operands of '%s' must be %s",
                          op_infos[op->opcode].name, need);
    for (int i = 0; i < MAX_OPERANDS && op->operands[i]; i++)
        diag_label(r, op->operands[i]->name.loc, "this is a %s",
                   show_type(engine, &op->operands[i]->type));
    return diag_emit(r);
}

static bool infer_type(diag_engine *engine, const Op *op, Type *type) {
    const Type *a = &op->operands[0]->type;
    const Type *b = op->operands[1] ? &op->operands[1]->type : a;
    if (!a->element || !b->element)
        return false; /* reported already */
    *type = *a;
    if (op->opcode == DOT) {
        type->dims[1] = b->dims[1];
        return (a->rank == 2 && b->rank == 2 && a->dims[1] == b->dims[0] &&
                a->element == b->element) ||
               fail_operands(engine, op, "matrices that can be multiplied");
    }
    for (int i = 0; op->opcode == TRANSPOSE && i < a->rank; i++)
        type->dims[i] = a->dims[a->rank - 1 - i];
    return same_type(a, b) || fail_operands(engine, op, "of one type");
}

bool check_types(diag_engine *engine, Op *op) {
    bool is_declared = diag_loc_source(op->type_loc) != NULL;
    if (op->opcode == PARAMETER)
        return is_declared ||
               diag_fail(engine, diag_loc_after(op->loc), "a parameter needs a type");
    if (op->opcode == CUSTOM_CALL) {
        if (is_declared)
            return true;
        /* As a builder that has no way to fail: say where, and what was being built. */
        diag_report *r = diag_error(engine, diag_nowhere(), "failed to infer result type(s): %s",
                                    diag_show(engine, print_op, op));
        diag_note(r, op->loc, "location of op");
        give_up(r);
    }
    Type inferred;
    if (!infer_type(engine, op, &inferred))
        return false;
    if (!is_declared)
        op->type = inferred;
    if (same_type(&inferred, &op->type))
        return true;
    const char *ours = show_type(engine, &inferred);
    const char *theirs = show_type(engine, &op->type);
    diag_report *r = diag_report_begin(
        engine, &type_mismatch, op->loc,
        "inferred type(s) '%s' are incompatible with return type(s) '%s'", ours, theirs);
    diag_label(r, op->type_loc, "declared here");
    diag_mismatch(r, "inferred", ours, "declared", theirs);
    diag_fix_replace(diag_fix_add(r, DIAG_FIX_SKETCH, "declare the inferred type"), op->type_loc,
                     ours, strlen(ours));
    return diag_emit(r);
}
