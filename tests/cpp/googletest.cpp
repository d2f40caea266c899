/* The googletest fixture that docs/cpp.md shows. It is built only where googletest is installed. */
#include <diag/diag.hpp>
#include <gtest/gtest.h>

namespace {

bool check_rank(diag_engine *engine, diag_loc loc, int rank) {
    if (rank > 4)
        return libdiag::error(engine, loc) << "rank " << rank << " exceeds " << 4;
    return true;
}

} // namespace

class RankTest : public testing::Test {
  protected:
    libdiag::Recorder recorder;
    diag_source *source = diag_source_add(recorder, "a.mlir", "tensor<5>", 9);
};

TEST_F(RankTest, RejectsAHighRank) {
    EXPECT_FALSE(check_rank(recorder, diag_span(source, 7, 8), 5));
    diag_expectation too_high{};
    too_high.text = "rank 5 exceeds 4";
    too_high.underlined = "5";
    EXPECT_EQ(recorder.check({too_high}), "");
}

TEST_F(RankTest, AcceptsALowRank) {
    EXPECT_TRUE(check_rank(recorder, diag_span(source, 7, 8), 4));
    EXPECT_EQ(recorder.check({}), "");
}
