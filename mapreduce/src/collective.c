#include "collective.h"

#include <stdlib.h>

#include "base/memory.h"

static void serve_dfs(void *context, int caller, struct slice request, struct buf *reply)
{
    (void)context, (void)caller;
    dfs_serve(vfs_system(), request, reply);
}

/* Callers spread over the ranks of the node. */
static int rank_on_node(const struct mr_world *world, int node)
{
    int count = 0;
    for (int rank = 0; rank < world->size; rank++)
        count += world->node_of_rank[rank] == node;
    int skip = world->rank % MAX(count, 1), rank = 0;
    while (world->node_of_rank[rank] != node || skip-- > 0)
        rank++;
    return rank;
}

static int call_node(void *context, int node, struct slice request, struct buf *reply,
                     struct error *err)
{
    (void)err;
    struct mr_world *world = context;
    int rank = rank_on_node(world, node);
    uint64_t ticket = mr_link_call(world->link, rank, SERVICE_DFS, request);
    struct buf bytes = { 0 };
    mr_link_await(world->link, rank, ticket, reply->size ? &bytes : reply);
    buf_add(reply, buf_slice(&bytes));
    buf_release(&bytes);
    return 0;
}

void mr_world_init(struct mr_world *world, bool use_mpi)
{
    struct link *link = use_mpi ? mr_link_open_mpi(serve_dfs) : mr_link_open_alone();
    *world =
        (struct mr_world){ .link = link, .rank = mr_link_rank(link), .size = mr_link_size(link) };

    int nodes = 0;
    world->node_of_rank = xcalloc(world->size, sizeof *world->node_of_rank);
    for (int rank = 0; rank < world->size; rank++) {
        int other = rank - 1;
        while (other >= 0 && strcmp(mr_link_host(link, other), mr_link_host(link, rank)) != 0)
            other--;
        world->node_of_rank[rank] = other >= 0 ? world->node_of_rank[other] : nodes++;
    }
    world->network = (struct dfs_network){ .node_count = nodes,
                                           .self = world->node_of_rank[world->rank],
                                           .call = call_node,
                                           .context = world };
}

void mr_world_release(struct mr_world *world, bool finalize_mpi)
{
    mr_link_close(world->link, finalize_mpi);
    free(world->node_of_rank);
}

/* Down a binary tree, so that a large plan does not leave rank 0 once for each rank. */
void mr_world_broadcast(struct mr_world *world, struct buf *bytes)
{
    uint64_t step = world->steps_taken++;
    if (world->rank > 0)
        mr_link_receive(world->link, (world->rank - 1) / 2, step, bytes);
    for (int child = 2 * world->rank + 1; child <= 2 * world->rank + 2; child++)
        if (child < world->size)
            mr_link_send(world->link, child, step, buf_slice(bytes));
}

void mr_world_gather(struct mr_world *world, struct slice mine, struct buf *all)
{
    uint64_t step = world->steps_taken++;
    all->size = 0;
    if (world->rank > 0) {
        mr_link_send(world->link, 0, step, mine);
        return;
    }
    write_string(all, mine);
    struct buf theirs = { 0 };
    for (int rank = 1; rank < world->size; rank++) {
        mr_link_receive(world->link, rank, step, &theirs);
        write_string(all, buf_slice(&theirs));
    }
    buf_release(&theirs);
}

void mr_world_share(struct mr_world *world, struct slice mine, struct buf *all)
{
    mr_world_gather(world, mine, all);
    mr_world_broadcast(world, all);
}

void mr_write_outcome(struct buf *out, int rc, const struct error *err)
{
    write_u32(out, (uint32_t)rc);
    if (rc < 0)
        write_string(out, slice_from(err->message));
}

int mr_read_outcome(struct reader *in, struct error *err)
{
    int rc = (int)read_u32(in);
    if (rc >= 0)
        return rc;
    struct slice message = read_string(in);
    return error_set(err, rc, "%.*s", SLICE_ARGS(message));
}

int mr_world_agree(struct mr_world *world, int rc, struct error *err)
{
    struct buf outcome = { 0 }, all = { 0 };
    mr_write_outcome(&outcome, rc, err);
    mr_world_gather(world, buf_slice(&outcome), &all);

    struct reader outcomes = reader_of(buf_slice(&all));
    for (int rank = 0; outcomes.rest.size && (rank == 0 || rc >= 0); rank++) {
        struct reader in = reader_of(read_string(&outcomes));
        rc = mr_read_outcome(&in, err);
        if (rc < 0 && world->node_of_rank[rank] != 0)
            error_prefix(err, rc, "on %s", mr_link_host(world->link, rank));
    }
    outcome.size = 0;
    mr_write_outcome(&outcome, MIN(rc, 0), err);
    mr_world_broadcast(world, &outcome);

    struct reader in = reader_of(buf_slice(&outcome));
    rc = mr_read_outcome(&in, err);
    buf_release(&outcome);
    buf_release(&all);
    return rc;
}

int mr_world_rank(const struct mr_world *world)
{
    return world->rank;
}

int mr_world_size(const struct mr_world *world)
{
    return world->size;
}

const struct dfs_network *mr_world_network(const struct mr_world *world)
{
    return &world->network;
}
