/* Callbacks that leave by a C++ exception, which needs the library's unwind tables. */
#include "../unit/sweeps/jump_sweep.h"

struct Jump {};

static void jump() {
    throw Jump{};
}

static bool attempt(void (*step)()) {
    try {
        step();
        return true;
    } catch (const Jump &) {
        return false;
    }
}

static bool allocator_throws;

static void *resize_or_throw(void *context, void *block, size_t old_size, size_t new_size) {
    if (allocator_throws && new_size > 0)
        jump();
    return logged_allocator().resize(context, block, old_size, new_size);
}

TEST(an_allocator_that_throws_fails_the_run) {
    diag_engine_options options = {};
    options.allocator = {resize_or_throw, logged_allocator().context};
    diag_engine_free(engine);
    engine = diag_engine_new(&options);
    allocator_throws = true;
    assert_false(attempt(emit_step));
    allocator_throws = false;
    assert_false(diag_engine_finish(engine));
}

RUN_TESTS(JUMP_SWEEP_CASES, CASE(an_allocator_that_throws_fails_the_run))
