/* What `scan` calls, through ctypes, beside the code table itself. */
#include "core/formats/formats.h"
#include "tests/unit/signed.h"

bool bench_code_of_file(const uint8_t *file, size_t size, Code *code);
void bench_fill(CodeTable *table, const Code *codes, uint32_t count);
void bench_candidates(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                      int64_t *best);

bool bench_code_of_file(const uint8_t *file, size_t size, Code *code) {
    SCOPED_ARENA(arena);
    Reading reading;
    if (!read_model(bytes_of(file, size), (ReadOptions){0}, &arena, &reading, &(Error){0}))
        return false;
    Signatures signatures = signed_by(CODE_METHODS, &reading.model.mesh, &arena);
    *code = code_of(&signatures);
    return true;
}

void bench_fill(CodeTable *table, const Code *codes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        code_table_set(table, i, &codes[i]);
}

/* Finds all the candidates of a search, as the server does, and writes the first `count`. */
void bench_candidates(const CodeTable *table, const Code *query, const uint64_t *allowed, uint32_t count,
                      int64_t *best) {
    SCOPED_ARENA(arena);
    uint32_t found, reranked;
    const Hit *hits = auto_candidates(table, query, allowed, count, &found, &reranked, &arena);
    for (uint32_t h = 0; h < count; h++)
        best[h] = h < found ? (int64_t)hits[h].index : -1;
}
