/* libdiag::Recorder, and an Engine in a class that has a virtual destructor. */
#include <diag/diag.hpp>
#include <memory>

#include "support.h"

namespace {

struct Pass {
    virtual ~Pass() = default;
};

class Checker : public Pass {
  public:
    ~Checker() noexcept override {}
    libdiag::Engine diagnostics;
};

struct Fixture : Pass {
    libdiag::Recorder recorder;
};

static_assert(std::is_nothrow_destructible_v<Fixture>);
static_assert(!std::is_copy_constructible_v<libdiag::Recorder>);
static_assert(!std::is_copy_assignable_v<libdiag::Recorder>);

diag_expectation containing(const char *text) {
    diag_expectation expected{};
    expected.text = text;
    return expected;
}

diag_engine_options with_logged_allocator() {
    diag_engine_options options{};
    options.allocator = logged_allocator();
    return options;
}

} // namespace

TEST(a_recorder_checks_and_renders_what_was_reported) {
    Fixture fixture;
    const libdiag::Recorder &recorder = fixture.recorder;
    assert_string_equal(recorder.check({}).c_str(), "");
    libdiag::error(recorder, diag_nowhere()) << "rank " << 5;
    libdiag::warning(recorder, diag_nowhere()) << "unused";
    assert_string_equal(recorder.check({containing("rank 5"), containing("unused")}).c_str(), "");
    assert_contains(recorder.check({containing("rank 5")}).c_str(), "report 2 was not expected");
    assert_string_equal(recorder.text().c_str(), "error: rank 5\nwarning: unused\n");
    assert_int_equal(diag_capture_count(recorder.capture()), 2);
}

TEST(a_recorder_writes_nothing_and_frees_everything_as_it_ends) {
    size_t live = memory.live;
    {
        diag_engine_options options = with_logged_allocator();
        options.summarize = true;
        libdiag::Recorder recorder(options);
        diag_output_add_text(recorder, writer_to(output), nullptr);
        diag_fail(recorder, diag_nowhere(), "captured");
        diag_error(recorder, diag_nowhere(), "never emitted");
    }
    assert_string_equal(output->text, "");
    assert_int_equal(memory.live, live);
}

TEST(a_recorder_that_could_not_allocate_fails_every_check) {
    for (size_t failing = 1; failing <= 3; failing++) {
        memory.fail_from = memory.fail_until = memory.calls + failing;
        libdiag::Recorder recorder(with_logged_allocator());
        assert_contains(recorder.check({}).c_str(), "cannot check");
        assert_string_equal(recorder.text().c_str(), "");
    }
}

TEST(an_engine_is_finished_through_a_virtual_destructor) {
    auto checker = std::make_unique<Checker>();
    diag_output_add_text(checker->diagnostics, writer_to(output), nullptr);
    diag_error(checker->diagnostics, diag_nowhere(), "left open");
    std::unique_ptr<Pass> pass = std::move(checker);
    pass.reset();
    assert_string_equal(output->text, "error: left open\n");
}

RUN_TESTS(CASE(a_recorder_checks_and_renders_what_was_reported),
          CASE(a_recorder_writes_nothing_and_frees_everything_as_it_ends),
          CASE(a_recorder_that_could_not_allocate_fails_every_check),
          CASE(an_engine_is_finished_through_a_virtual_destructor))
