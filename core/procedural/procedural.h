/* Shapes that the project makes itself, so that its built-in vocabularies owe nothing to anybody's data.
 *
 * Each is a clean mesh a few units across, upright along z, and fixed by its seed. The built-in vocabularies
 * rest on these shapes: whoever changes one must learn them all again. */
#pragma once

#include "core/mesh/mesh.h"

/* Any run of seeds covers the families evenly. One shape in five is a solid, and the others are soups. */
Mesh procedural_shape(uint32_t seed, Arena *arena);

/* The family of `procedural_shape(seed)`, in lower case: "furniture", "vessel", … */
const char *procedural_family(uint32_t seed);

/* Overlapping primitives, as a modeller leaves them: creatures, furniture, winged things, blocks, assemblies,
 * vessels, plants, tools, plates with holes, wheels and lumps. */
Mesh procedural_soup(uint32_t seed, Arena *arena);

/* One closed, connected and evenly meshed skin about a skeleton, as a scan of an animal or a hand is. */
Mesh procedural_solid(uint32_t seed, Arena *arena);

/* Halves of two or three shapes, each turned at random, that meet in one point. */
Mesh procedural_joined(uint32_t seed, Arena *arena);

/* What a ball about `centre` holds of a clean mesh, where it holds `share` of the area; without crumbs. */
Mesh procedural_fragment(const Mesh *mesh, Vec3 centre, float share, Arena *arena);
