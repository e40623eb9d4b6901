// Runs the steps of RANDOM_SEED that RANDOM_STEPS lists, as in "0-999 1200-1200". Each step draws
// its own numbers, so it stays the same when others are left out.
#include "steps.h"

#include <sstream>

static void take_step(World &world, Chance &chance) {
    static constexpr struct {
        size_t weight;
        decltype(&copy) step;
    } STEPS[] = {{20000, copy},     {6000, copy_rectangle}, {5000, fill},
                 {5000, launch},    {3000, use_memory},     {4000, use_stream},
                 {6000, use_event}, {700, capture},         {299, change_context},
                 {1, reset}};
    size_t left = chance.below(50000);
    for (const auto &[weight, step] : STEPS) {
        if (left < weight)
            return step(world, chance);
        left -= weight;
    }
}

CASE(random_calls, PORTABLE) {
    const uint64_t seed = std::stoull(required_variable("RANDOM_SEED"));
    std::istringstream ranges(required_variable("RANDOM_STEPS"));
    World world;
    world.build();
    char dash = 0;
    for (uint64_t step = 0, last = 0; ranges >> step >> dash >> last;) {
        for (; step <= last; step++) {
            Chance chance(spread_seed(seed, step));
            printf("%llu: ", static_cast<unsigned long long>(step));
            take_step(world, chance);
        }
    }
    for (const Buffer &buffer : world.buffers)
        world.verify(buffer, 0, BUFFER_SIZE);
    heading("every buffer is as the model says");
}
