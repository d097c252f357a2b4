/* The escape analysis's verdicts, as comments on the instructions that allocate and that free. */
#include "bytecode/escape.h"
#include "bytecode/text/printer.h"
#include <stdlib.h>

static void append(printer *p, char **comment, const char *text)
{
    const char *before = *comment ?: "";
    size_t size_bytes = strlen(before) + strlen("  ; ") + strlen(text) + 1;
    *comment = BC_NEW(&p->arena, char, size_bytes);
    snprintf(*comment, size_bytes, "%s  ; %s", before, text);
}

static void describe(printer *p, const bc_verdict *verdict, char **comments)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out != NULL) {
        bc_print_verdict(out, verdict);
        fclose(out);
        append(p, &comments[verdict->allocation.pc], text);
        free(text);
    }
    for (uint32_t i = 0; i < verdict->free_count; i++) {
        const bc_free *at = &verdict->frees[i];
        char remark[sizeof "frees @65535 unless held"];
        snprintf(remark, sizeof remark, "frees @%u%s", verdict->allocation.pc,
                 at->holders == BC_HELD_LIVE ? " unless held" : "");
        append(p, &comments[at->pc], remark);
    }
}

char **dis_describe_frees(printer *p, const bc_flow *inlined)
{
    char **comments = BC_NEW(&p->arena, char *, inlined->code.bytes.length);
    bc_escape_host host = bc_escape_host_of(p->known_classes);
    for (uint32_t site = 0; site < inlined->instruction_count; site++) {
        if (!(bc_traits(&inlined->instructions[site]) & BC_ALLOCATES))
            continue;
        bc_arena arena = {0};
        bc_verdict verdict = bc_escape_analyse(&arena, &host, inlined, NULL, site);
        describe(p, &verdict, comments);
        bc_arena_free(&arena);
    }
    return comments;
}
