/* Lowers sparse tensors. A rewrite stands only if what it makes can be lowered in turn. */
#include "checker.h"

typedef struct Legalization {
    const char *name;
    Opcode from, to;
} Legalization;

static const Legalization legalizations[] = {
    {"SparseDotToMultiply", DOT, MULTIPLY},
    {"SparseMultiplyToCall", MULTIPLY, CUSTOM_CALL},
};

/* Recurses once for each pattern at most, since none leads back to an earlier one. */
bool try_legalizations(diag_tracker *tracker, const Op *op) {
    for (const Legalization *e = legalizations; e < legalizations + COUNT_OF(legalizations); e++) {
        if (e->from != op->opcode)
            continue;
        diag_match_begin(tracker, e->name, op, op->loc);
        Op made = *op;
        made.opcode = e->to;
        bool stands = try_legalizations(tracker, &made) ||
                      diag_match_roll_back(tracker, &made, op_infos[made.opcode].name);
        diag_match_forget(tracker, &made);
        if (diag_match_end(tracker, stands))
            return true;
    }
    return false;
}

void register_legalizations(diag_tracker *tracker) {
    for (size_t i = 0; i < COUNT_OF(legalizations); i++)
        diag_tracker_register_pattern(tracker, legalizations[i].name);
}
