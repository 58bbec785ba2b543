/* Random changes through two handles, compared with the model after every one. */
#include "sim_fs.h"
#include "workload.h"

enum { SEEDS = 6, STEPS = 400 };

static void run_seed(uint64_t seed, bool tiny)
{
    static struct workload workload;
    static struct model old_model;
    struct sim_fs *fs = sim_fs_new(seed);
    struct store_options options = workload_options(&fs->vfs, tiny);
    struct store *stores[] = { store_open("/store", &options), store_open("/store", &options) };
    struct store_view *view, *old_view = NULL;
    uint64_t random = ~seed;
    workload_init(&workload, seed);
    for (size_t step = 0; step < STEPS; step++) {
        OK(workload_step(&workload, stores[random_below(&random, 2)]));
        OK(store_view_open(stores[random_below(&random, 2)], &view, ERR));
        if (!model_matches(workload_model(&workload), view))
            fail_msg("seed %llu differs at step %zu", (unsigned long long)seed, step);
        model_check_random_reads(workload_model(&workload), view, &random);
        if (old_view)
            model_check_random_reads(&old_model, old_view, &random);
        if (step % 25 == 0) {
            store_view_close(old_view);
            old_view = view;
            old_model = *workload_model(&workload);
        } else {
            store_view_close(view);
        }
    }
    assert_int_equal(count_damaged_files(stores[0]), 0);
    store_view_close(old_view);
    store_close(stores[0]);
    store_close(stores[1]);
    sim_fs_free(fs);
}

static void store_agrees_with_the_model(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS * test_effort(); seed++)
        run_seed(seed, false);
}

static void tiny_blocks_memstores_and_regions_change_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS * test_effort(); seed++)
        run_seed(seed, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(store_agrees_with_the_model),
        cmocka_unit_test(tiny_blocks_memstores_and_regions_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
