#include "core/procedural/procedural.h"

#include "core/procedural/families.h"

/* Seeds go round this table, so a family is as common as its rows. */
static const struct {
    const char *name;
    Family *draw;
} FAMILIES[] = {
    {"creature", draw_creature}, {"furniture", draw_furniture}, {"winged", draw_winged},
    {"block", draw_block},       {"assembly", draw_assembly},   {"vessel", draw_vessel},
    {"creature", draw_creature}, {"plant", draw_plant},         {"tool", draw_tool},
    {"plate", draw_plate},       {"furniture", draw_furniture}, {"creature", draw_creature},
    {"winged", draw_winged},     {"wheel", draw_wheel},         {"block", draw_block},
    {"assembly", draw_assembly}, {"lump", draw_lump},
};

enum { SOLID_EVERY = 5 };

static Mesh drawn(Family *draw, uint32_t seed, Arena *arena) {
    Sketch sketch = sketch_begin(seed, arena);
    draw(&sketch);
    return sketch_finish(&sketch);
}

Mesh procedural_soup(uint32_t seed, Arena *arena) {
    return drawn(FAMILIES[seed % COUNT_OF(FAMILIES)].draw, seed, arena);
}

Mesh procedural_solid(uint32_t seed, Arena *arena) {
    return drawn(draw_solid, ~seed, arena); /* not the skeleton of the soup with this seed */
}

Mesh procedural_shape(uint32_t seed, Arena *arena) {
    return seed % SOLID_EVERY ? procedural_soup(seed, arena) : procedural_solid(seed, arena);
}

const char *procedural_family(uint32_t seed) {
    return seed % SOLID_EVERY ? FAMILIES[seed % COUNT_OF(FAMILIES)].name : "solid";
}
