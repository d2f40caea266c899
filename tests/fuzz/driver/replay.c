/* Runs a fuzz target as a property test: on the files given, then on seeded random inputs. */
#include "../fuzz.h"

enum { ROUNDS = 3000, LONGEST_INPUT = 4096, LONGEST_RANDOM_INPUT = 400 };

static uint8_t data[LONGEST_INPUT];

static size_t random_number(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file != NULL);
        size_t size = fread(data, 1, sizeof data, file);
        REQUIRE(size < sizeof data);
        REQUIRE(fclose(file) == 0);
        LLVMFuzzerTestOneInput(data, size);
    }
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = random_number() % LONGEST_RANDOM_INPUT;
        for (size_t i = 0; i < size; i++)
            data[i] = (uint8_t)random_number();
        LLVMFuzzerTestOneInput(data, size);
    }
    return 0;
}
