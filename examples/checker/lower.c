/* A greedy rewriter. Each pattern says why it declines, so a left-over operation explains itself.
 */
#include "checker.h"

enum { VECTOR_LANES = 64 };

static bool is_float(const Type *type) {
    return type->element[0] != 'i';
}

static int first_dynamic_dimension(const Type *type) {
    for (int i = 0; i < type->rank; i++)
        if (type->dims[i] == DYNAMIC)
            return i;
    return -1;
}

static bool parameter_to_argument(diag_engine *engine, diag_tracker *t, Op *op) {
    return DIAG_REQUIRE_AT(t, op->type_loc, op->type.rank <= 4, "'%s' has more than 4 dimensions",
                           show_type(engine, &op->type));
}

static bool elementwise_to_vector(diag_engine *engine, diag_tracker *t, Op *op) {
    const Type *type = &op->type;
    Token layout = op->operands[0]->layout;
    bool fits = type->dims[0] != DYNAMIC && type->dims[0] <= VECTOR_LANES;
    return DIAG_REQUIRE(t, type->rank == 1, "rank %d is not 1", type->rank) &&
           DIAG_REQUIRE_AT(t, layout.loc, !token_is(layout, "strided"), "the layout is strided") &&
           DIAG_REQUIRE(t, is_float(type), "'%s' holds no floats", show_type(engine, type)) &&
           DIAG_REQUIRE(t, fits, "dimension 0 may be out of bounds");
}

static bool elementwise_to_loop(diag_engine *engine, diag_tracker *t, Op *op) {
    int dynamic = first_dynamic_dimension(&op->type);
    return DIAG_REQUIRE(t, dynamic <= 0, "dimension %d of '%s' is dynamic", dynamic,
                        show_type(engine, &op->type)) &&
           DIAG_REQUIRE(t, op->type.rank >= 2, "rank %d is below 2", op->type.rank);
}

/* It gives no reason, as many real patterns do, and the tracker points that out. */
static bool fold_inverse(diag_engine *engine, diag_tracker *t, Op *op) {
    (void)engine;
    (void)t;
    return op->operands[0]->opcode == op->opcode;
}

static bool fuse_into_dot(diag_engine *engine, diag_tracker *t, Op *op) {
    (void)engine;
    const Op *input = op->operands[0];
    if (input->opcode != DOT)
        return DIAG_DECLINE(t, "'%.*s' is not a product", input->name.size, input->name.text);
    return DIAG_REQUIRE(t, input->is_lowered, "the product is not lowered");
}

static bool to_library_call(diag_engine *engine, diag_tracker *t, Op *op) {
    return DIAG_REQUIRE(t, is_float(&op->type), "'%s' holds no floats",
                        show_type(engine, &op->type)) &&
           DIAG_REQUIRE(t, first_dynamic_dimension(&op->type) < 0, "the shape is dynamic");
}

typedef struct Pattern {
    const char *name;
    unsigned opcodes; /* a bit for each that it is tried on */
    bool (*matches)(diag_engine *engine, diag_tracker *tracker, Op *op);
} Pattern;

enum { ELEMENTWISE = 1 << ADD | 1 << MULTIPLY | 1 << NEGATE };

static const Pattern patterns[] = {
    {"ParameterToArgument", 1 << PARAMETER, parameter_to_argument},
    {"FoldInverse", 1 << NEGATE | 1 << TRANSPOSE, fold_inverse},
    {"FuseIntoDot", 1 << ADD | 1 << TRANSPOSE, fuse_into_dot},
    {"ElementwiseToLoop", ELEMENTWISE, elementwise_to_loop},
    {"ElementwiseToVector", ELEMENTWISE, elementwise_to_vector},
    {"ToLibraryCall", 1 << DOT | 1 << TRANSPOSE, to_library_call},
};

static bool try_patterns(diag_engine *engine, diag_tracker *tracker, Op *op) {
    for (const Pattern *pattern = patterns; pattern < patterns + COUNT_OF(patterns); pattern++) {
        if ((pattern->opcodes >> op->opcode & 1) == 0)
            continue;
        diag_match_begin(tracker, pattern->name, op, op->loc);
        if (diag_match_end(tracker, pattern->matches(engine, tracker, op)))
            return true;
    }
    return false;
}

static void register_patterns(diag_tracker *tracker) {
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        diag_tracker_register_pattern(tracker, patterns[i].name);
    register_legalizations(tracker);
    register_rewrites(tracker);
}

static bool lower_op(diag_engine *engine, diag_tracker *tracker, Op *op) {
    bool is_sparse = op->opcode != PARAMETER && has_layout(op, "sparse");
    return is_sparse ? try_legalizations(tracker, op) : try_patterns(engine, tracker, op);
}

static void lower_ops(Module *module, diag_tracker *tracker) {
    diag_engine *engine = module->engine;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (Op *op = module->first; op; op = op->next)
            if (!op->is_lowered && lower_op(engine, tracker, op))
                has_changed = op->is_lowered = true;
    }
    for (const Op *op = module->first; op; op = op->next) {
        if (op->is_lowered)
            continue;
        diag_report *r =
            diag_error(engine, op->loc, "failed to lower '%s'", op_infos[op->opcode].name);
        diag_match_explain(tracker, op, r);
        diag_emit(r);
    }
}

void lower(Module *module, diag_tracker *tracker) {
    size_t mark = diag_context_enter(module->engine, diag_nowhere(), "while running pass", "lower");
    register_patterns(tracker);
    if (apply_layouts(module, tracker))
        lower_ops(module, tracker);
    diag_context_leave(module->engine, mark);
}
