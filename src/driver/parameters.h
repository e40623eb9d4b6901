/* Expands a list of parameters, such as (void **, memory), (size_t, size), in the ways that an
   entry point or a hook needs. A third item is the type that the driver takes, where that differs.
 */
#ifndef DRIVER_PARAMETERS_H
#define DRIVER_PARAMETERS_H

/* Applies F to each of up to eleven items, with commas between the results. */
#define EACH(F, ...)                                                                               \
    TWELFTH(__VA_ARGS__, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, \
            EACH_2, EACH_1, unused)(F, __VA_ARGS__)
#define TWELFTH(a, b, c, d, e, f, g, h, i, j, k, chosen, ...) chosen
#define EACH_1(F, item) F item
#define EACH_2(F, item, ...) F item, EACH_1(F, __VA_ARGS__)
#define EACH_3(F, item, ...) F item, EACH_2(F, __VA_ARGS__)
#define EACH_4(F, item, ...) F item, EACH_3(F, __VA_ARGS__)
#define EACH_5(F, item, ...) F item, EACH_4(F, __VA_ARGS__)
#define EACH_6(F, item, ...) F item, EACH_5(F, __VA_ARGS__)
#define EACH_7(F, item, ...) F item, EACH_6(F, __VA_ARGS__)
#define EACH_8(F, item, ...) F item, EACH_7(F, __VA_ARGS__)
#define EACH_9(F, item, ...) F item, EACH_8(F, __VA_ARGS__)
#define EACH_10(F, item, ...) F item, EACH_9(F, __VA_ARGS__)
#define EACH_11(F, item, ...) F item, EACH_10(F, __VA_ARGS__)

#define DECLARATIONS(...) EACH(DECLARATION, __VA_ARGS__)
#define NAMES_OF(...) EACH(NAME_OF, __VA_ARGS__)
#define DRIVER_ARGUMENTS(...) EACH(DRIVER_ARGUMENT, __VA_ARGS__)

#define FIRST(first, ...) first
#define SECOND(first, second, ...) second
#define DECLARATION(type, ...) type FIRST(__VA_ARGS__, unused)
#define NAME_OF(type, ...) FIRST(__VA_ARGS__, unused)
#define DRIVER_ARGUMENT(type, ...) (SECOND(__VA_ARGS__, type, unused)) NAME_OF(type, __VA_ARGS__)

#define AS_TEXT(...) AS_TEXT_EXPANDED(__VA_ARGS__)
#define AS_TEXT_EXPANDED(...) #__VA_ARGS__

#endif
