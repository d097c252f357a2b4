/* The main function of a Check program: RUN_TESTS("name", first_test, second_test, ...) */
#ifndef TESTS_RUN_TESTS_H
#define TESTS_RUN_TESTS_H

#include <check.h>
#include <stdlib.h>
#include <string.h>

static inline int run_tests(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    for (; *tests != NULL; tests++)
        tcase_add_test(all, *tests);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define RUN_TESTS(name, ...)                                          \
    int main(void)                                                    \
    {                                                                 \
        return run_tests(name, (const TTest *[]){__VA_ARGS__, NULL}); \
    }

#define assert_contains(text, part)                                                        \
    do {                                                                                   \
        const char *text_ = (text), *part_ = (part);                                       \
        ck_assert_msg(strstr(text_, part_) != NULL, "no '%s' in '%.1500s'", part_, text_); \
    } while (0)

#endif
