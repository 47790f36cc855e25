#include "tests/unit/unit.h"

#include "core/rank/retrieval.h"

TEST(a_perfect_ranking_scores_one) {
    bool hits[100] = {true, true, true, true};
    RetrievalScores scores = retrieval_scores((Relevance){hits, 100, 4});
    assert_near(scores.of[RETRIEVAL_NN], 1, 0);
    assert_near(scores.of[RETRIEVAL_FT], 1, 0);
    assert_near(scores.of[RETRIEVAL_ST], 1, 0);
    assert_near(scores.of[RETRIEVAL_DCG], 1, 1e-12);
    assert_near(scores.of[RETRIEVAL_E], 2 / (32 / 4.0 + 1), 1e-12); /* most of 32 results must miss */
    assert_near(scores.precision[RECALL_LEVELS - 1], 1, 0);
}

TEST(hits_at_ranks_2_4_and_8_of_four_score_as_worked_by_hand) {
    bool hits[40] = {[1] = true, [3] = true, [7] = true};
    RetrievalScores scores = retrieval_scores((Relevance){hits, 40, 4});
    assert_near(scores.of[RETRIEVAL_NN], 0, 0);
    assert_near(scores.of[RETRIEVAL_FT], 0.5, 0);
    assert_near(scores.of[RETRIEVAL_ST], 0.75, 0);
    assert_near(scores.of[RETRIEVAL_E], 2 / (32 / 3.0 + 4 / 3.0), 1e-12);
    assert_near(scores.of[RETRIEVAL_DCG], (1 + 1 / 2.0 + 1 / 3.0) / (1 + 1 + 0.63093 + 1 / 2.0), 1e-5);
    assert_near(scores.precision[9], 2 / 4.0, 0);
    assert_near(scores.precision[10], 3 / 8.0, 0);
    assert_near(scores.precision[15], 0, 0);
}

TEST(ndcg_compares_each_depth_with_the_best_possible_there) {
    double curve[5];
    retrieval_ndcg((Relevance){(bool[]){false, true, false, true}, 4, 2}, 5, curve);
    const double expected[] = {0, 0.5, 0.5, 0.75, 0.75};
    for (int i = 0; i < 5; i++)
        assert_near(curve[i], expected[i], 1e-12);
}

RUN_TESTS(cmocka_unit_test(a_perfect_ranking_scores_one),
          cmocka_unit_test(hits_at_ranks_2_4_and_8_of_four_score_as_worked_by_hand),
          cmocka_unit_test(ndcg_compares_each_depth_with_the_best_possible_there))
