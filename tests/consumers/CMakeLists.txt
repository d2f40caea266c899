# Built with the tests, but run by check.py alone, which needs npm and Vim.
add_executable(consumer_corpus corpus.c)
target_link_libraries(consumer_corpus PRIVATE diag::static)
