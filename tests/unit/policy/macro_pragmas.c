/* Pragmas inside macro expansions, and diag_loc_substituted. */
#include "support.h"

static const diag_rule shadow = {.id = "shadow", .severity = DIAG_WARNING};

static bool is_shown(diag_loc loc) {
    return diag_rule_is_enabled(engine, &shadow, loc);
}

static diag_loc expand(diag_loc spelling, diag_loc use) {
    return diag_loc_expanded(engine, spelling, use, "M", 1);
}

/* Gives the pragmas that the words "push", "ignore" and "pop" of `body` stand for. */
static void give_quiet_pragmas(const diag_source *body, diag_loc use) {
    assert_true(diag_configure_push(engine, expand(at(body, "push"), use)));
    assert_true(diag_configure_at(engine, expand(at(body, "ignore"), use), "-Wno-shadow"));
    assert_true(diag_configure_pop(engine, expand(at(body, "pop"), use)));
}

TEST(a_pragma_in_a_macro_holds_for_the_tokens_after_it) {
    diag_source *body = source_of("1 push ignore 2 pop 3");
    diag_source *file = source_of("0 M N 4");
    give_quiet_pragmas(body, at(file, "M"));
    assert_true(is_shown(expand(at(body, "1"), at(file, "M"))));
    assert_false(is_shown(expand(at(body, "2"), at(file, "M"))));
    assert_true(is_shown(expand(at(body, "3"), at(file, "M"))));
    assert_true(is_shown(expand(at(body, "2"), at(file, "N"))));
    assert_true(is_shown(at(file, "4")));
}

TEST(a_pragma_that_is_not_popped_outlasts_its_macro_and_its_header) {
    diag_source *body = source_of("1 ignore");
    diag_source *file = source_of("0 <h> 3");
    diag_source *header = source_of("M 2");
    diag_source_set_includer(header, at(file, "<h>"));
    diag_configure_at(engine, expand(at(body, "ignore"), at(header, "M")), "-Wno-shadow");
    assert_true(is_shown(at(file, "0")));
    assert_true(is_shown(at(header, "M")));
    assert_true(is_shown(expand(at(body, "1"), at(header, "M"))));
    assert_false(is_shown(at(header, "2")));
    assert_false(is_shown(at(file, "3")));
}

TEST(an_argument_has_the_pragmas_of_its_parameter) {
    diag_source *body = source_of("y push ignore x pop");
    diag_source *file = source_of("M(a) b");
    diag_loc use = at(file, "M"), a = at(file, "a");
    give_quiet_pragmas(body, use);
    diag_loc quiet = diag_loc_substituted(engine, a, expand(at(body, "x"), use));
    assert_false(is_shown(quiet));
    assert_true(is_shown(diag_loc_substituted(engine, a, expand(at(body, "y"), use))));
    assert_true(is_shown(a));

    /* Each location that is derived from the argument is quiet too. */
    diag_loc b = at(file, "b");
    assert_false(is_shown(diag_loc_after(quiet)));
    assert_false(is_shown(diag_loc_cover(quiet, b)));
    assert_false(is_shown(diag_loc_via(engine, quiet, b, "via")));
    assert_false(is_shown(diag_loc_fuse(engine, (diag_loc[2]){quiet, b}, 2)));
    assert_false(is_shown(expand(at(body, "y"), quiet)));
}

static const char *drawn_with_fix(diag_loc first, diag_loc second) {
    diag_report *report =
        diag_error(engine, diag_loc_fuse(engine, (diag_loc[2]){first, second}, 2), "e");
    diag_fix_replace(diag_fix_add(report, DIAG_FIX_SAFE, "rename it"), first, "new", 3);
    return drawn(report, NULL);
}

TEST(an_argument_is_shown_fixed_and_suppressed_where_it_is_written) {
    diag_source *body = source_of("x * y");
    diag_source *file = source_of("M(a)");
    diag_loc a = at(file, "a");
    diag_loc first = diag_loc_substituted(engine, a, expand(at(body, "x"), at(file, "M")));
    diag_loc second = diag_loc_substituted(engine, a, expand(at(body, "y"), at(file, "M")));
    assert_string_equal(drawn_with_fix(first, second), drawn_with_fix(a, a));
    assert_contains(drawn_with_fix(first, second), "rename it");
    diag_suppress(engine, NULL, at(file, "M"));
    assert_true(is_shown(first));
    diag_suppress(engine, NULL, a);
    assert_false(is_shown(first));
}

TEST(a_substitution_that_cannot_be_made_is_the_argument) {
    diag_source *file = source_of("x M(a)");
    diag_loc a = at(file, "a"), x = expand(at(file, "x"), at(file, "M"));
    assert_ptr_equal(diag_loc_substituted(NULL, a, x).origin, a.origin);
    assert_ptr_equal(diag_loc_substituted(engine, a, diag_nowhere()).origin, a.origin);
    assert_null(diag_loc_source(diag_loc_substituted(engine, diag_nowhere(), x)));
    memory.fail_from = 1;
    memory.fail_until = SIZE_MAX;
    diag_loc last = x;
    for (int i = 0; i < 10000; i++) /* more than the arena has room for */
        last = diag_loc_substituted(engine, a, x);
    assert_memory_equal(&last, &a, sizeof a);
    assert_false(diag_engine_finish(engine));
}

TEST(a_join_keeps_the_token_order_of_a_fork) {
    diag_source *body = source_of("1 ignore 2");
    diag_loc use = at(source_of("M"), "M");
    diag_engine *fork = diag_engine_fork(engine);
    diag_configure_at(fork, diag_loc_expanded(fork, at(body, "ignore"), use, "M", 1),
                      "-Wno-shadow");
    diag_engine_join(engine, fork);
    assert_true(is_shown(expand(at(body, "1"), use)));
    assert_false(is_shown(expand(at(body, "2"), use)));
}

/* Returns a token that is `depth` macros deep. Each macro's name is in the body of the one before,
 * or is an argument of it. */
static diag_loc nested_use(size_t depth, bool is_argument) {
    diag_loc name = at(source_of("M"), "M");
    diag_loc use = name;
    for (size_t i = 0; i < depth; i++)
        use =
            is_argument ? diag_loc_substituted(engine, use, expand(name, use)) : expand(name, use);
    return use;
}

/* As in FOR_EACH(QUIET, ...), which passes the macro's name down once for each item. */
TEST(a_macro_whose_name_was_passed_down_forty_times_keeps_its_order) {
    diag_source *body = source_of("push ignore x pop"), *for_each = source_of("NEXT(f)");
    diag_source *file = source_of("FOR_EACH(QUIET)");
    diag_loc use = at(file, "FOR_EACH"), name = at(file, "QUIET");
    for (int i = 0; i < 40; i++) {
        name = diag_loc_substituted(engine, name, expand(at(for_each, "f"), use));
        use = expand(at(for_each, "NEXT"), use);
    }
    give_quiet_pragmas(body, name);
    assert_false(is_shown(expand(at(body, "x"), name)));
}

TEST(past_the_limit_on_depth_an_expansion_is_one_position) {
    diag_source *body = source_of("push ignore x pop");
    diag_loc deepest = nested_use(63, false);
    give_quiet_pragmas(body, deepest);
    assert_false(is_shown(expand(at(body, "x"), deepest)));
    diag_loc too_deep[3] = {nested_use(64, false), nested_use(100000, false),
                            nested_use(100000, true)};
    for (size_t i = 0; i < COUNT_OF(too_deep); i++) {
        give_quiet_pragmas(body, too_deep[i]);
        assert_true(is_shown(expand(at(body, "x"), too_deep[i])));
    }
}

/* ---- A random preprocessor, checked against a plain stack of pragmas ---- */

enum { MAX_TOKENS = 4000, BODY_SIZE = 5 };

typedef struct token_list {
    diag_loc locs[MAX_TOKENS];
    size_t count;
} token_list;

static token_list *new_token_list(void) {
    token_list *list = malloc(sizeof *list);
    assert_non_null(list);
    list->count = 0;
    return list;
}

static void add_token(token_list *list, diag_loc loc) {
    if (list->count < MAX_TOKENS)
        list->locs[list->count++] = loc;
}

/* Replaces `in` with a random expansion of it. Some tokens are taken for the names of macros, and
 * up to three tokens after such a name for its argument. Each token of a body is a parameter or an
 * ordinary token. As in C, the argument is expanded first, and the result is scanned again. */
static void expand_randomly(const diag_source *body, const diag_loc *in, size_t count,
                            int levels_left, token_list *out) {
    for (size_t i = 0; i < count; i++) {
        if (levels_left == 0 || random_below(4) > 0) {
            add_token(out, in[i]);
            continue;
        }
        size_t size = random_below(count - i < 4 ? count - i : 4);
        token_list *argument = new_token_list(), *replacement = new_token_list();
        expand_randomly(body, in + i + 1, size, levels_left - 1, argument);
        for (size_t offset = 0; offset < BODY_SIZE; offset++) {
            diag_loc token = expand(diag_span(body, offset, offset + 1), in[i]);
            if (random_below(3) > 0)
                add_token(replacement, token);
            else
                for (size_t k = 0; k < argument->count; k++)
                    add_token(replacement, diag_loc_substituted(engine, argument->locs[k], token));
        }
        expand_randomly(body, replacement->locs, replacement->count, levels_left - 1, out);
        free(argument);
        free(replacement);
        i += size;
    }
}

/* Makes some of the tokens pragmas, and checks the verdict at every token afterwards. */
static void check_random_pragmas(const token_list *tokens) {
    static bool stack[MAX_TOKENS + 1], expected[MAX_TOKENS];
    size_t depth = 0;
    stack[0] = true;
    for (size_t i = 0; i < tokens->count; i++) {
        size_t choice = random_below(8);
        if (choice < 2) {
            stack[depth] = choice == 0;
            diag_configure_at(engine, tokens->locs[i], stack[depth] ? "-Wshadow" : "-Wno-shadow");
        } else if (choice == 2) {
            diag_configure_push(engine, tokens->locs[i]);
            depth++;
            stack[depth] = stack[depth - 1];
        } else if (choice == 3) {
            assert_int_equal(diag_configure_pop(engine, tokens->locs[i]), depth > 0);
            depth -= depth > 0;
        }
        expected[i] = stack[depth];
    }
    for (size_t i = 0; i < tokens->count; i++)
        assert_int_equal(is_shown(tokens->locs[i]), expected[i]);
}

TEST(pragmas_hold_in_the_order_of_the_expanded_tokens) {
    for (int round = 0; round < 300; round++) {
        diag_engine_reset(engine);
        diag_source *file = source_of("12345678");
        diag_loc written[8];
        for (size_t i = 0; i < COUNT_OF(written); i++)
            written[i] = diag_span(file, i, i + 1);
        token_list *tokens = new_token_list();
        expand_randomly(source_of("abcde"), written, COUNT_OF(written), 4, tokens);
        check_random_pragmas(tokens);
        free(tokens);
    }
}

/* The macro swaps its arguments, so the pragma comes before `a` in the output. Past the limit on
 * depth, the order in which the arguments were written must not decide instead. */
TEST(past_the_limit_on_depth_arguments_are_not_ordered_as_written) {
    diag_source *body = source_of("y x");
    diag_source *arguments = source_of("a, ignore");
    for (size_t depth = 63; depth <= 65; depth++) {
        diag_loc use = nested_use(depth, false);
        diag_loc a = diag_loc_substituted(engine, at(arguments, "a"), expand(at(body, "x"), use));
        diag_loc pragma =
            diag_loc_substituted(engine, at(arguments, "ignore"), expand(at(body, "y"), use));
        assert_true(is_shown(a));
        assert_true(diag_configure_at(engine, pragma, "-Wno-shadow"));
        assert_false(is_shown(a));
    }
}

RUN_TESTS(CASE(a_pragma_in_a_macro_holds_for_the_tokens_after_it),
          CASE(a_pragma_that_is_not_popped_outlasts_its_macro_and_its_header),
          CASE(an_argument_has_the_pragmas_of_its_parameter),
          CASE(an_argument_is_shown_fixed_and_suppressed_where_it_is_written),
          CASE(a_substitution_that_cannot_be_made_is_the_argument),
          CASE(a_join_keeps_the_token_order_of_a_fork),
          CASE(a_macro_whose_name_was_passed_down_forty_times_keeps_its_order),
          CASE(past_the_limit_on_depth_an_expansion_is_one_position),
          CASE(pragmas_hold_in_the_order_of_the_expanded_tokens),
          CASE(past_the_limit_on_depth_arguments_are_not_ordered_as_written))
