/* Any bytes, as assembler source. They give an error with a place, or a class for the verifier to judge. */
#include "bytecode/text.h"
#include "tests/bytecode/hierarchy.h"
#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    test_loader loader = {.find = find_outline};
    bc_error error;
    bc_source source = {{(const char *)data, (uint32_t)size}, "T.j", size % 2 == 0};
    bc_assembly assembly = bc_assemble(&loader.arena, source, &error);
    if (assembly.file.data == NULL) {
        g_assert_true(error.kind == BC_SYNTAX_ERROR && assembly.line > 0 &&
                      assembly.column <= assembly.line_text.length + 1);
    } else {
        const bc_class *class = bc_class_parse(&loader.arena, assembly.file, false, &error);
        if (class != NULL)
            verify_with(&loader, class, &error);
    }
    bc_arena_free(&loader.arena);
    return 0;
}
