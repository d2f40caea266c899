/* <diag/diag.hpp> and exceptions: the host's own, and those of its callbacks. */
#include <diag/diag.hpp>
#include <locale>

#include "support.h"

namespace {

struct FromHost {};
struct FromCallback {};
struct Unprintable {};

std::ostream &operator<<(std::ostream &, Unprintable) {
    throw FromHost{};
}

void throw_from_handler(void *, const diag_report *) {
    throw FromCallback{};
}

template <class Exception, class Step> bool throws(Step step) {
    try {
        step();
        return false;
    } catch (const Exception &) {
        return true;
    }
}

} // namespace

TEST(a_report_is_emitted_while_the_stack_unwinds) {
    assert_true(throws<FromHost>([] {
        libdiag::Capture capture(engine);
        auto report = libdiag::warning(engine, diag_nowhere()) << "named";
        libdiag::error(engine, diag_nowhere()) << "as far as " << Unprintable{};
    }));
    assert_string_equal(output->text, "error: as far as \n"
                                      "warning: named\n");
}

TEST(an_exception_from_a_handler_reaches_the_caller) {
    diag_output_add_handler(engine, throw_from_handler, nullptr);
    assert_true(throws<FromCallback>(
        []() -> bool { return libdiag::error(engine, diag_nowhere()) << "a"; }));
    assert_true(throws<FromCallback>([] {
        libdiag::Capture capture(engine);
        libdiag::error(engine, diag_nowhere()) << "b";
    }));
    assert_false(diag_engine_finish(engine));
    assert_string_equal(output->text, "error: a\nerror: b\n");
}

TEST(it_is_dropped_while_another_unwinds) {
    struct Cleanup {
        ~Cleanup() {
            libdiag::error(engine, diag_nowhere()) << "begun while unwinding";
        }
    };
    diag_output_add_handler(engine, throw_from_handler, nullptr);
    assert_true(throws<FromHost>([] {
        Cleanup cleanup;
        auto report = libdiag::error(engine, diag_nowhere()) << "begun before";
        throw FromHost{};
    }));
    assert_string_equal(output->text, "error: begun before\n"
                                      "error: begun while unwinding\n");
}

TEST(an_engine_loses_and_leaks_nothing_if_its_handler_throws) {
    size_t live = memory.live;
    assert_true(throws<FromCallback>([] {
        diag_engine_options options = {};
        options.allocator = logged_allocator();
        libdiag::Engine own(options);
        diag_output_add_handler(own, throw_from_handler, nullptr);
        diag_output_add_text(own, writer_to(output), nullptr);
        diag_error(own, diag_nowhere(), "a");
        diag_error(own, diag_nowhere(), "b");
    }));
    assert_int_equal(memory.live, live);
    assert_string_equal(output->text, "error: a\nerror: b\n");
}

TEST(a_fatal_report_may_throw_past_reports_in_scope) {
    diag_engine_options options = {};
    options.on_fatal = [](void *) { throw FromCallback{}; };
    remake_engine(options, nullptr);
    assert_true(throws<FromCallback>([] {
        libdiag::Capture capture(engine);
        auto report = libdiag::error(engine, diag_nowhere()) << "in scope";
        diag_emit_fatal(libdiag::error(engine, diag_nowhere()) << "no way on");
    }));
    assert_string_equal(output->text, "error: in scope\n"
                                      "fatal error: no way on\n");
}

/* The standard library needs RTTI to find this facet. */
TEST(the_global_locale_and_errno_play_no_part) {
    struct Grouping : std::numpunct<char> {
        std::string do_grouping() const override {
            return "\3";
        }
    };
    std::locale old = std::locale::global(std::locale(std::locale(), new Grouping));
    errno = EDOM;
    libdiag::remark(engine, diag_nowhere()) << 1234567;
    assert_int_equal(errno, EDOM);
    std::locale::global(old);
    assert_string_equal(output->text, "remark: 1234567\n");
}

RUN_TESTS(CASE(the_global_locale_and_errno_play_no_part),
          CASE(a_report_is_emitted_while_the_stack_unwinds),
          CASE(an_exception_from_a_handler_reaches_the_caller),
          CASE(it_is_dropped_while_another_unwinds),
          CASE(an_engine_loses_and_leaks_nothing_if_its_handler_throws),
          CASE(a_fatal_report_may_throw_past_reports_in_scope))
