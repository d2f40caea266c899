/* Rewrites tiled tensors before anything is lowered. These rewrites make new operations. */
#include "checker.h"

bool has_layout(const Op *op, const char *layout) {
    return token_is(op->layout, layout);
}

/* Makes `opcode(input)` for the attempt on `op`, and puts it in place of that operand. */
static void make_operand(Module *module, diag_tracker *t, Op *op, int index, Opcode opcode,
                         Op *input) {
    Op *made = add_op(module, op->name);
    made->loc = op->loc;
    made->opcode = opcode;
    made->operands[0] = input;
    made->type = input->type;
    for (int i = 0; opcode == TRANSPOSE && i < input->type.rank; i++)
        made->type.dims[i] = input->type.dims[input->type.rank - 1 - i];
    op->operands[index] = made;
    diag_match_made(t, made, op_infos[op->opcode].name);
    diag_match_changed(t, op);
}

/* Turns f(g(x)) into g(f(x)). The old g(x) is then dead, so it need not be lowered. */
static bool swap_with_operand(Module *module, diag_tracker *t, Op *op, Opcode inner) {
    Op *old = op->operands[0];
    if (!DIAG_REQUIRE(t, old->opcode == inner, "its operand is no '%s'", op_infos[inner].name))
        return false;
    make_operand(module, t, op, 0, op->opcode, old->operands[0]);
    op->opcode = inner;
    return old->is_lowered = true;
}

/* These two undo each other on purpose, to show how that is reported. */
static bool sink_transpose(Module *module, diag_tracker *t, Op *op) {
    return swap_with_operand(module, t, op, TRANSPOSE);
}

static bool hoist_transpose(Module *module, diag_tracker *t, Op *op) {
    return swap_with_operand(module, t, op, NEGATE);
}

/* The kernel for tiles reads its right operand by rows. */
static bool transpose_right_operand(Module *module, diag_tracker *t, Op *op) {
    if (!DIAG_REQUIRE(t, op->operands[1]->opcode != TRANSPOSE, "that is done already"))
        return false;
    make_operand(module, t, op, 1, TRANSPOSE, op->operands[1]);
    return true;
}

typedef struct Rewrite {
    const char *name;
    Opcode root;
    bool (*apply)(Module *module, diag_tracker *tracker, Op *op);
} Rewrite;

static const Rewrite rewrites[] = {
    {"SinkTranspose", NEGATE, sink_transpose},
    {"HoistTranspose", TRANSPOSE, hoist_transpose},
    {"TransposeRightOperand", DOT, transpose_right_operand},
};

static bool try_rewrites(Module *module, diag_tracker *tracker, Op *op) {
    for (const Rewrite *r = rewrites; r < rewrites + COUNT_OF(rewrites); r++) {
        if (r->root != op->opcode)
            continue;
        diag_match_begin(tracker, r->name, op, op->loc);
        if (diag_match_end(tracker, r->apply(module, tracker, op)))
            return true;
    }
    return false;
}

static bool rewrite_to_fixed_point(Module *module, diag_tracker *tracker, Op *op) {
    enum { MOST_REWRITES = 100 };
    for (int i = 0; i < MOST_REWRITES; i++)
        if (!try_rewrites(module, tracker, op))
            return true;
    diag_report *r = diag_error(module->engine, op->loc, "the patterns did not converge");
    diag_match_explain_cycle(tracker, op, r);
    return diag_emit(r);
}

bool apply_layouts(Module *module, diag_tracker *tracker) {
    const Op *last_written = module->last;
    for (Op *op = module->first; op; op = op == last_written ? NULL : op->next) {
        const Op *input = op->operands[0];
        if (input && (has_layout(input, "sparse") || has_layout(input, "tiled")))
            op->layout = input->layout;
        if (has_layout(op, "tiled") && !rewrite_to_fixed_point(module, tracker, op))
            return false;
    }
    return true;
}

void register_rewrites(diag_tracker *tracker) {
    for (size_t i = 0; i < COUNT_OF(rewrites); i++)
        diag_tracker_register_pattern(tracker, rewrites[i].name);
}
