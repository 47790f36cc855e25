#include "tests/unit/unit.h"

#include <string.h>

#include "core/base/sort.h"
#include "core/match/parts/verify.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/machine_parts.h"

enum { MOST_SHAPES = 8 };

/* How the query relates to each stored shape. */
static Match *search(Model query, const Model *stored, uint32_t count, Arena *arena) {
    const Lexicon *lexicon = lexicon_load(KEYPOINTS_METHOD.builtin(), arena);
    Bytes signatures[MOST_SHAPES];
    RowKeypoints rows[MOST_SHAPES];
    for (uint32_t i = 0; i < count; i++) {
        signatures[i] = method_sign(&KEYPOINTS_METHOD, &stored[i].mesh, lexicon, NULL, arena);
        rows[i] = (RowKeypoints){i, keypoints_in(signatures[i])};
    }
    Segment segment;
    assert_true(segment_in(segment_build(rows, count, arena), &segment));
    segment.wanted = memset(NEW(arena, bool, count), true, count);

    Pieces pieces = query_pieces(&query.mesh, arena);
    QueryKeys keys = query_keys(pieces, lexicon, arena);
    Candidates candidates = vote(keys, (Segments){&segment, 1}, arena);
    Bytes *listed = NEW(arena, Bytes, candidates.count);
    for (uint32_t c = 0; c < candidates.count; c++)
        listed[c] = signatures[candidates.at[c].row];
    Leads leads = shortlist(pieces, keys, candidates, listed, lexicon, arena);

    Specimen specimen = specimen_of(&query, arena);
    specimen_add_surface(&specimen, arena);
    Match *matches = NEW(arena, Match, count);
    for (const Lead *lead = leads.at; lead < leads.at + leads.count; lead++)
        matches[lead->row] =
            verify_lead(&specimen, specimen_of(&stored[lead->row], arena), lead, arena).match;
    return matches;
}

static Model creature(uint32_t seed, Arena *arena) {
    return (Model){.mesh = procedural_solid(900000 + seed, arena)};
}

/* The faces nearest to a point that make up a share of the area, where they were. */
static Model fragment(const Model *whole, uint32_t point, float share, Arena *arena) {
    const Mesh *mesh = &whole->mesh;
    uint32_t *gaps = NEW(arena, uint32_t, mesh->face_count), *taken = NEW(arena, uint32_t, mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        gaps[f] = key_of_float(vec3_distance_squared(mesh_face_centre(mesh, f), mesh->points[point]));
    double left = share * mesh_area(mesh);
    for (const uint32_t *next = order_by_keys(gaps, mesh->face_count, arena); left > 0; next++) {
        taken[*next] = true;
        left -= mesh_face_area(mesh, *next);
    }
    return (Model){.mesh = mesh_subset(mesh, taken, true, arena)};
}

/* Adds a mesh, moved by `shift`, as a component of its own. */
static void add(Mesh *to, const Mesh *mesh, Vec3 shift, Arena *arena) {
    uint32_t first = to->point_count;
    for (uint32_t p = 0; p < mesh->point_count; p++)
        *APPEND(arena, to->points, to->point_count) = vec3_add(mesh->points[p], shift);
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++)
        *APPEND(arena, to->faces, to->face_count) =
            (Face){{face->corner[0] + first, face->corner[1] + first, face->corner[2] + first}};
}

/* That the match carries a point of the moved model back to where it was. */
static void assert_undoes(const Match *match, Pose pose, Vec3 point, double tolerance) {
    Vec3 moved = pose_apply(&pose, point);
    for (int axis = 0; axis < 3; axis++) {
        const double *row = match->transform[axis];
        assert_near(row[0] * moved.x + row[1] * moved.y + row[2] * moved.z + row[3], point.at[axis],
                    tolerance);
    }
}

TEST(a_fragment_is_put_back_at_any_scale_and_of_either_hand) {
    SCOPED_ARENA(arena);
    Model stored[] = {creature(1, &arena), creature(2, &arena), creature(3, &arena)};
    Model piece = fragment(&stored[1], 0, 0.25f, &arena);
    const float scales[] = {1, 25.4f, -0.07f};
    for (size_t s = 0; s < COUNT_OF(scales); s++) {
        Pose pose = part_random_pose(s, scales[s]);
        const Match *matches = search(part_moved(&piece, pose, &arena), stored, 3, &arena),
                    *match = &matches[1];
        assert_int_equal(match->relation, RELATION_PART_OF);
        assert_int_equal(match->mirrored, scales[s] < 0);
        assert_near(match->scale * fabsf(scales[s]), 1, s ? 0.002 : 0);
        assert_near(match->coverage.query, 1, 0.01);
        assert_near(match->coverage.result, mesh_area(&piece.mesh) / mesh_area(&stored[1].mesh), 0.04);
        assert_undoes(match, pose, piece.mesh.points[0], match->tolerance);
        assert_int_equal(matches[0].relation | matches[2].relation, RELATION_NONE);
    }
}

TEST(a_piece_of_a_symmetric_part_is_not_called_mirrored) {
    SCOPED_ARENA(arena);
    Model gear = part_gear((Gear){.teeth = 12, .facets = 12 * 8}, &arena),
          piece = fragment(&gear, 1, 0.3f, &arena);
    Match match = *search(part_moved(&piece, part_random_pose(1, -1), &arena), &gear, 1, &arena);
    assert_int_equal(match.relation, RELATION_PART_OF);
    assert_false(match.mirrored);
}

TEST(a_shape_contains_its_stored_fragment) {
    SCOPED_ARENA(arena);
    Model whole = creature(4, &arena), piece = fragment(&whole, 0, 0.2f, &arena);
    Match match = *search(part_moved(&whole, part_random_pose(2, 1), &arena), &piece, 1, &arena);
    assert_int_equal(match.relation, RELATION_CONTAINS);
    assert_near(match.coverage.result, 1, 0.01);
}

TEST(a_plate_of_six_parts_contains_all_six) {
    SCOPED_ARENA(arena);
    Model stored[] = {part_gear((Gear){.teeth = 12, .facets = 12 * 8}, &arena),
                      part_gear((Gear){.teeth = 19, .facets = 19 * 8}, &arena),
                      part_plate((Plate){.holes = {{6, 0, 9}, {0, 12}}}, &arena),
                      creature(1, &arena),
                      creature(2, &arena),
                      creature(3, &arena),
                      creature(4, &arena)};
    Model plate = {0};
    for (int i = 0; i < 6; i++) {
        Model part =
            part_moved(&stored[i], (Pose){part_random_pose(i, i < 3 ? 1 : 10).linear, vec3(0, 0, 0)}, &arena);
        add(&plate.mesh, &part.mesh, vec3(120 * (i - 2.5f), 0, 0), &arena);
    }
    const Match *matches = search(plate, stored, 7, &arena);
    for (int i = 0; i < 7; i++)
        assert_int_equal(matches[i].relation, i < 6 ? RELATION_CONTAINS : RELATION_NONE);
}

TEST(a_model_is_found_among_its_supports) {
    SCOPED_ARENA(arena);
    Model bare = creature(5, &arena), supported = {0};
    float size = sqrt(mesh_area(&bare.mesh));
    Mesh strut = fixture_box(vec3(0.01f * size, 0.01f * size, 0.5f * size), &arena);
    add(&supported.mesh, &bare.mesh, vec3(0, 0, 0), &arena);
    for (uint32_t i = 0; i < 100; i++)
        add(&supported.mesh, &strut,
            vec3_sub(bare.mesh.points[i * bare.mesh.point_count / 100], vec3(0, 0, 0.25f * size)), &arena);
    assert_int_equal(search(supported, &bare, 1, &arena)->relation, RELATION_CONTAINS);
}

TEST(two_pieces_that_share_a_region_overlap) {
    SCOPED_ARENA(arena);
    Model whole = creature(2, &arena);
    uint32_t ends[2] = {0};
    for (uint32_t p = 0; p < whole.mesh.point_count; p++) {
        ends[0] = whole.mesh.points[p].x < whole.mesh.points[ends[0]].x ? p : ends[0];
        ends[1] = whole.mesh.points[p].x > whole.mesh.points[ends[1]].x ? p : ends[1];
    }
    Model front = fragment(&whole, ends[0], 0.65f, &arena), back = fragment(&whole, ends[1], 0.65f, &arena);
    Pose pose = part_random_pose(3, 1);
    Match match = *search(part_moved(&front, pose, &arena), &back, 1, &arena);
    assert_int_equal(match.relation, RELATION_OVERLAPS);
    assert_undoes(&match, pose, front.mesh.points[0], match.tolerance);
}

TEST(flat_faces_and_round_holes_are_no_overlap) {
    SCOPED_ARENA(arena);
    Model stored[] = {part_gear((Gear){.teeth = 12, .facets = 12 * 8}, &arena),
                      part_gear((Gear){.facets = 64}, &arena)};
    const Match *matches =
        search(part_plate((Plate){.holes = {{8, 0, 8}, {0, 8}}}, &arena), stored, 2, &arena);
    assert_int_equal(matches[0].relation | matches[1].relation, RELATION_NONE);
}

TEST(the_end_of_a_slab_is_no_overlap_at_any_scale) {
    SCOPED_ARENA(arena);
    Model slabs[] = {
        part_plate((Plate){.holes = {{8}}}, &arena),     {.mesh = fixture_box(vec3(60, 45, 5), &arena)},
        {.mesh = fixture_box(vec3(12, 33, 47), &arena)}, {.mesh = fixture_box(vec3(50, 20, 6), &arena)},
        {.mesh = fixture_box(vec3(44, 31, 6), &arena)},  {.mesh = fixture_box(vec3(40, 20, 9), &arena)},
        {.mesh = fixture_box(vec3(10, 15, 20), &arena)}};
    for (size_t q = 0; q < COUNT_OF(slabs); q++) {
        const Match *matches = search(slabs[q], slabs, COUNT_OF(slabs), &arena);
        for (size_t s = 0; s < COUNT_OF(slabs); s++)
            assert_int_not_equal(matches[s].relation, RELATION_OVERLAPS);
    }
}

static Model rod(uint32_t facets, float radius, float length, Arena *arena) {
    Mesh mesh = {0};
    for (uint32_t i = 0; i < 2 * facets; i++) {
        float angle = (float)M_PI * (i - i % 2) / facets;
        *APPEND(arena, mesh.points, mesh.point_count) =
            vec3(radius * cosf(angle), radius * sinf(angle), i % 2 ? length / 2 : -length / 2);
    }
    for (uint32_t low = 0; low < 2 * facets; low += 2) {
        uint32_t next = (low + 2) % (2 * facets);
        Face faces[] = {
            {{low, next, next + 1}}, {{low, next + 1, low + 1}}, {{0, next, low}}, {{1, low + 1, next + 1}}};
        for (int f = 0; f < (low && next ? 4 : 2); f++)
            *APPEND(arena, mesh.faces, mesh.face_count) = faces[f];
    }
    return (Model){.mesh = mesh};
}

TEST(the_end_of_a_faceted_rod_is_no_overlap) {
    SCOPED_ARENA(arena);
    Model rods[] = {rod(16, 10, 29, &arena), rod(16, 5, 45, &arena), rod(24, 8, 43, &arena),
                    rod(16, 8, 60, &arena),  rod(8, 5, 10, &arena),  rod(8, 8, 6, &arena)};
    for (size_t q = 0; q < COUNT_OF(rods); q++) {
        const Match *matches = search(rods[q], rods, COUNT_OF(rods), &arena);
        for (size_t s = 0; s < COUNT_OF(rods); s++)
            assert_int_not_equal(matches[s].relation, RELATION_OVERLAPS);
    }
}

TEST(a_flat_piece_is_turned_over_and_not_mirrored) {
    SCOPED_ARENA(arena);
    Model box = {.mesh = fixture_box(vec3(40, 40, 40), &arena)};
    Vec3 corner = box.mesh.points[0], inward = vec3_sub(mesh_moments(&box.mesh).centroid, corner);
    Vec3 points[] = {corner, vec3_add(corner, vec3(inward.x, 0, 0)),
                     vec3_add(corner, vec3(0.3f * inward.x, 0.7f * inward.y, 0))};
    Model triangle = {.mesh = {points, &(Face){{0, 1, 2}}, 3, 1}};
    Pose pose = part_random_pose(5, -1);
    Model moved = part_moved(&triangle, pose, &arena);
    Specimen query = specimen_of(&moved, &arena);
    specimen_add_surface(&query, &arena);
    pose.shift = vec3_sub(mesh_moments(&moved.mesh).centroid,
                          mat3_apply(&pose.linear, mesh_moments(&triangle.mesh).centroid));
    Match match = verify_lead(&query, specimen_of(&box, &arena),
                              &(Lead){.count = 1, .placings = {{.pose = pose}}}, &arena)
                      .match;
    assert_int_equal(match.relation, RELATION_PART_OF);
    assert_false(match.mirrored);
    assert_near(match.coverage.query, 1, 0.01);
}

TEST(a_whole_copy_is_a_copy_and_not_a_part) {
    SCOPED_ARENA(arena);
    Model model = creature(6, &arena);
    assert_int_equal(search(part_moved(&model, part_random_pose(4, 3), &arena), &model, 1, &arena)->relation,
                     RELATION_COPY);
}

TEST(odd_meshes_give_finite_evidence) {
    SCOPED_ARENA(arena);
    Mesh speck = fixture_box(vec3(1, 1, 1), &arena), dust = {0};
    Random random = {1};
    for (int i = 0; i < 2000; i++)
        add(&dust, &speck, vec3_scale(random_direction(&random), 3000), &arena);
    Model odd[] = {{.mesh = {(Vec3[]){{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}, &(Face){{0, 1, 2}}, 3, 1}},
                   {.mesh = fixture_box(vec3(1e5f, 1e-2f, 1e-2f), &arena)},
                   {.mesh = fixture_box(vec3(1e-6f, 2e-6f, 3e-6f), &arena)},
                   {.mesh = fixture_box(vec3(1e9f, 2e9f, 3e9f), &arena)},
                   {.mesh = dust}};
    for (size_t q = 0; q < COUNT_OF(odd); q++) {
        const Match *matches = search(odd[q], odd, COUNT_OF(odd), &arena);
        for (size_t s = 0; s < COUNT_OF(odd); s++)
            for (int i = 0; i < 16; i++)
                assert_true(isfinite(matches[s].transform[i / 4][i % 4]));
        if (q == 2 || q == 3)
            assert_int_equal(matches[5 - q].relation, RELATION_COPY);
    }
}

RUN_TESTS(cmocka_unit_test(a_fragment_is_put_back_at_any_scale_and_of_either_hand),
          cmocka_unit_test(a_piece_of_a_symmetric_part_is_not_called_mirrored),
          cmocka_unit_test(a_shape_contains_its_stored_fragment),
          cmocka_unit_test(a_plate_of_six_parts_contains_all_six),
          cmocka_unit_test(a_model_is_found_among_its_supports),
          cmocka_unit_test(two_pieces_that_share_a_region_overlap),
          cmocka_unit_test(flat_faces_and_round_holes_are_no_overlap),
          cmocka_unit_test(the_end_of_a_slab_is_no_overlap_at_any_scale),
          cmocka_unit_test(the_end_of_a_faceted_rod_is_no_overlap),
          cmocka_unit_test(a_flat_piece_is_turned_over_and_not_mirrored),
          cmocka_unit_test(a_whole_copy_is_a_copy_and_not_a_part),
          cmocka_unit_test(odd_meshes_give_finite_evidence))
