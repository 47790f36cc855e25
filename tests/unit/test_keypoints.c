#include "tests/unit/unit.h"

#include <string.h>

#include "core/match/parts/vote.h"
#include "core/procedural/procedural.h"
#include "tests/unit/fixtures.h"

static const Lexicon *builtin(Arena *arena) {
    return lexicon_load(KEYPOINTS_METHOD.builtin(), arena);
}

static const Keypoints *keypoints_of(Mesh mesh, const Lexicon *lexicon, Arena *arena) {
    const Keypoints *keypoints = keypoints_in(method_sign(&KEYPOINTS_METHOD, &mesh, lexicon, NULL, arena));
    assert_non_null(keypoints);
    return keypoints;
}

static Segment segment_of(Bytes bytes, Arena *arena) {
    Segment segment;
    assert_true(segment_in(bytes, &segment));
    segment.wanted = memset(NEW(arena, bool, segment.shape_count), true, segment.shape_count);
    return segment;
}

static float votes_for(Candidates candidates, int64_t row) {
    float votes = 0;
    for (uint32_t i = 0; i < candidates.count; i++)
        votes = candidates.at[i].row == row ? fmaxf(votes, candidates.at[i].votes) : votes;
    return votes;
}

TEST(a_spin_image_of_a_plane_has_the_shares_of_its_rings) {
    SCOPED_ARENA(arena);
    Mesh cube = fixture_box(vec3(1, 1, 1), &arena);
    Cloud cloud = cloud_of(&cube, SPIN_CLOUD, &arena);
    Oriented key = {scaling_enter(cloud.scaling, vec3(0, 0, 0.5f)), vec3(0, 0, 1)};
    Matrix image = matrix_new(1, SPIN_BINS, &arena);
    spin_images(&cloud, 0.15f, &key, image, &arena);
    /* The integrals of five hat functions against 2 r dr, all on the middle level and in the parallel layer.
     */
    const double shares[SPIN_RINGS] = {1 / 48.0, 6 / 48.0, 12 / 48.0, 18 / 48.0, 11 / 48.0};
    for (int ring = 0; ring < SPIN_RINGS; ring++)
        assert_near(pow(image.values[2 * (SPIN_LEVELS / 2 * SPIN_RINGS + ring)], 2), shares[ring], 0.025);
}

TEST(a_spin_image_does_not_depend_on_the_winding) {
    SCOPED_ARENA(arena);
    Mesh ball = fixture_sphere(4, &arena);
    Cloud cloud = cloud_of(&ball, SPIN_CLOUD, &arena);
    Oriented keys[2] = {cloud.points[7], {cloud.points[7].place, vec3_scale(cloud.points[7].normal, -1)}};
    Matrix images = matrix_new(2, SPIN_BINS, &arena);
    spin_images(&cloud, 0.2f, &keys[0], matrix_slice(images, 0, 1), &arena);
    for (uint32_t i = 0; i < cloud.count; i += 3)
        cloud.points[i].normal = vec3_scale(cloud.points[i].normal, -1);
    spin_images(&cloud, 0.2f, &keys[1], matrix_slice(images, 1, 1), &arena);
    for (int bin = 0; bin < SPIN_BINS; bin++)
        assert_near(matrix_row(images, 1)[bin], matrix_row(images, 0)[bin], 1e-3);
    assert_near(vec3_dot(keys[1].normal, vec3_unit(keys[1].place)), 1, 0.01);
}

TEST(keypoints_lie_on_the_surface_at_any_size) {
    SCOPED_ARENA(arena);
    const Lexicon *lexicon = builtin(&arena);
    const float sizes[] = {1e-6f, 1, 1e9f};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        float side = sizes[s];
        StoredKeys stored = keypoints_unpack(
            keypoints_of(fixture_box(vec3(side, side, side), &arena), lexicon, &arena), lexicon, &arena);
        assert_in_range(stored.vectors.rows, 640, 930);
        for (uint32_t k = 0; k < stored.vectors.rows; k++) {
            Vec3 place = vec3_scale(stored.keys[k].place, stored.packed->scaling.size / side);
            assert_near(fmaxf(fabsf(place.x), fmaxf(fabsf(place.y), fabsf(place.z))), 0.5, 1e-3);
        }
    }
}

TEST(a_quantised_vector_comes_back_nearer_than_its_word) {
    SCOPED_ARENA(arena);
    const Lexicon *lexicon = builtin(&arena);
    Mesh mesh = procedural_shape(900001, &arena);
    Matrix vectors = lexicon_reduce(lexicon, KEYPOINTS_METHOD.describe(&mesh, NULL, &arena).rows, &arena);
    double from_word = 0, from_restored = 0;
    for (uint32_t k = 0; k < vectors.rows; k++) {
        float word[KEY_DIMENSIONS], restored[KEY_DIMENSIONS];
        Quantised quantised = lexicon_quantise(lexicon, matrix_row(vectors, k));
        lexicon_restore(lexicon, quantised, restored);
        lexicon_restore(lexicon, (Quantised){.word = quantised.word}, word);
        for (int c = 0; c < KEY_DIMENSIONS; c++) {
            from_word += pow(word[c] - matrix_row(vectors, k)[c], 2);
            from_restored += pow(restored[c] - matrix_row(vectors, k)[c], 2);
        }
    }
    assert_near(from_restored / from_word, 1 - 4 / (M_PI + 2),
                0.03); /* what the signs along two bases leave */
}

TEST(the_scan_finds_the_codes_that_a_plain_count_finds) {
    enum { COUNT = 203, BOUND = 32 };
    uint64_t codes[COUNT];
    Random random = {1};
    for (int i = 0; i < COUNT; i++)
        codes[i] = random_bits(&random);
    for (uint32_t first = 0; first < COUNT; first++)
        for (uint32_t from = first, end; from < COUNT; from = end) {
            NearCodes near;
            end = SIMD(find_near_codes)(codes, from, COUNT, codes[100], BOUND, &near);
            assert_in_range(end, from + 1, COUNT);
            uint32_t count = 0;
            for (uint32_t i = from; i < end; i++) {
                int distance = __builtin_popcountll(codes[i] ^ codes[100]);
                if (distance >= BOUND)
                    continue;
                assert_int_equal(near.places[count], i);
                assert_int_equal(near.distances[count++], distance);
            }
            assert_int_equal(near.count, count);
        }
}

typedef struct {
    uint8_t *data;
    size_t size;
    Arena *arena;
} Written;

static bool append(void *context, Bytes bytes) {
    Written *written = context;
    written->data = arena_resize(written->arena, written->data, written->size + bytes.size, 1);
    if (bytes.size)
        memcpy(written->data + written->size, bytes.data, bytes.size);
    written->size += bytes.size;
    return true;
}

TEST(merged_segments_vote_as_one_built_without_the_unwanted_shapes) {
    SCOPED_ARENA(arena);
    const Lexicon *lexicon = builtin(&arena);
    RowKeypoints shapes[8];
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++)
        shapes[i] =
            (RowKeypoints){10 * i + 3, keypoints_of(procedural_shape(900000 + i, &arena), lexicon, &arena)};
    Segment halves[2] = {segment_of(segment_build(shapes, 5, &arena), &arena),
                         segment_of(segment_build(shapes + 5, 3, &arena), &arena)};
    halves[0].wanted = (bool[]){false, true, true, true, true};
    Written written = {.arena = &arena};
    assert_true(segment_merge((Segments){halves, 2}, append, &written, &arena));
    Segment merged = segment_of(bytes_of(written.data, written.size), &arena);
    Segment built = segment_of(segment_build(shapes + 1, 7, &arena), &arena);
    assert_int_equal(merged.posting_count, built.posting_count);

    Mesh query = procedural_solid(1, &arena);
    QueryKeys keys = query_keys(query_pieces(&query, &arena), lexicon, &arena);
    Candidates expected = vote(keys, (Segments){&built, 1}, &arena),
               apart = vote(keys, (Segments){halves, 2}, &arena),
               together = vote(keys, (Segments){&merged, 1}, &arena);
    assert_true(expected.count > 0);
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_near(votes_for(apart, shapes[i].row), votes_for(expected, shapes[i].row), 0.01);
        assert_near(votes_for(together, shapes[i].row), votes_for(expected, shapes[i].row), 0.01);
    }
}

TEST(a_hundred_copies_of_a_shape_do_not_cancel_its_votes) {
    SCOPED_ARENA(arena);
    const Lexicon *lexicon = builtin(&arena);
    Mesh mesh = procedural_solid(2, &arena);
    RowKeypoints copies[100] = {{1, keypoints_of(mesh, lexicon, &arena)}};
    for (uint32_t i = 1; i < COUNT_OF(copies); i++)
        copies[i] = (RowKeypoints){i + 1, copies[0].keypoints};
    Segment one = segment_of(segment_build(copies, 1, &arena), &arena);
    Segment all = segment_of(segment_build(copies, COUNT_OF(copies), &arena), &arena);
    QueryKeys keys = query_keys(query_pieces(&mesh, &arena), lexicon, &arena);
    Candidates crowded = vote(keys, (Segments){&all, 1}, &arena);
    float best = 0;
    for (uint32_t i = 0; i < COUNT_OF(copies); i++)
        best = fmaxf(best, votes_for(crowded, copies[i].row));
    assert_true(best > votes_for(vote(keys, (Segments){&one, 1}, &arena), 1) / 4);
}

TEST(bytes_that_are_cut_short_are_neither_a_signature_nor_a_segment) {
    SCOPED_ARENA(arena);
    Mesh box = fixture_box(vec3(1, 2, 3), &arena);
    Bytes signature = method_sign(&KEYPOINTS_METHOD, &box, builtin(&arena), NULL, &arena);
    Bytes segment = segment_build(&(RowKeypoints){1, keypoints_in(signature)}, 1, &arena);
    for (size_t size = 0; size < signature.size; size++)
        assert_null(keypoints_in(bytes_of(signature.data, size)));
    for (size_t size = 0; size < segment.size; size++)
        assert_false(segment_in(bytes_of(segment.data, size), &(Segment){0}));
}

RUN_TESTS(cmocka_unit_test(a_spin_image_of_a_plane_has_the_shares_of_its_rings),
          cmocka_unit_test(a_spin_image_does_not_depend_on_the_winding),
          cmocka_unit_test(keypoints_lie_on_the_surface_at_any_size),
          cmocka_unit_test(a_quantised_vector_comes_back_nearer_than_its_word),
          cmocka_unit_test(the_scan_finds_the_codes_that_a_plain_count_finds),
          cmocka_unit_test(merged_segments_vote_as_one_built_without_the_unwanted_shapes),
          cmocka_unit_test(a_hundred_copies_of_a_shape_do_not_cancel_its_votes),
          cmocka_unit_test(bytes_that_are_cut_short_are_neither_a_signature_nor_a_segment))
