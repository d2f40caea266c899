// examples/first.c, with the C++ header.
#include <diag/diag.hpp>

int main() {
    libdiag::Engine engine;
    const char *const colours[] = {"red", "green", "blue"};
    diag_source *source = diag_source_add(engine, "app.conf", "colour = gren\n", 14);
    auto report = libdiag::error(engine, diag_span(source, 9, 13)) << "unknown colour 'gren'";
    diag_allowed(report, "colours", "gren", 4, colours, 3);
}
