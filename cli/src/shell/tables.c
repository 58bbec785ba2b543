/* The commands that make, show and change tables and namespaces. */
#include <inttypes.h>

#include "shell/arguments.h"
#include "shell/output.h"
#include "shell/splits.h"
#include "store/draft.h"

/* ---- create and alter ---- */

/* Gives the attributes that nobody has read to `family` or, if that is NULL, to the table. */
static int set_attributes(const struct value *options, struct store_draft *draft,
                          struct store_family *family, struct error *err)
{
    for (const struct value *item = options->first; item; item = item->next) {
        if (!item->used)
            TRY(family ? store_family_set(family, item->key, item->text, err)
                       : store_table_set(&draft->table, item->key, item->text, err));
    }
    return 0;
}

static int apply_hash(struct value *options, struct store_draft *draft, struct error *err)
{
    struct slice method = { 0 };
    struct slice name = { 0 };
    const struct value *deleted = hash_get(options, "delete");
    TRY(value_text(hash_get(options, "METHOD"), "METHOD", &method, err));
    TRY(value_text(deleted ? deleted : hash_get(options, "NAME"), "NAME", &name, err));
    if (deleted || slice_equal(method, SLICE("delete"))) {
        TRY(hash_end(options, err));
        return store_draft_drop_family(draft, name, err);
    }
    if (method.data && !slice_equal(method, SLICE("table_att")))
        return error_set(err, ERR_USAGE, "METHOD must be 'delete' or 'table_att'");
    struct store_family *family = NULL;
    if (name.data)
        TRY(store_draft_family(draft, name, &family, err));
    return set_attributes(options, draft, family, err);
}

/* Each remaining argument is a family's name or a hash. `splits` is NULL where none may be given.
 */
static int apply_arguments(struct shell *shell, struct store_draft *draft, struct splits *splits,
                           struct error *err)
{
    do {
        struct value *options = take_if(shell, VALUE_HASH);
        struct slice name;
        struct store_family *family;
        if (options && splits)
            TRY(splits_read(options, &shell->arena, splits, err));
        if (options) {
            TRY(apply_hash(options, draft, err));
        } else {
            TRY(take_text(shell, "A column family", &name, err));
            TRY(store_draft_family(draft, name, &family, err));
        }
    } while (shell->argument);
    return 0;
}

static int create(struct shell *shell, struct error *err)
{
    struct store_table empty = { 0 };
    struct splits splits = { 0 };
    TRY(take_name(shell, "The table", &empty.name, err));
    struct store_draft draft = store_draft_of(&empty, &shell->arena);
    TRY(apply_arguments(shell, &draft, &splits, err));
    TRY(store_create_table(shell->store, &draft.table, splits.keys, splits.count, err));
    printf("Created table %s\n", empty.name);
    return 0;
}

static int take_table(struct shell *shell, const struct store_table **out, struct error *err)
{
    const char *name;
    TRY(take_name(shell, "The table", &name, err));
    return store_require_table(shell->view, name, out, err);
}

static int apply_changes(struct store_draft *draft, void *shell, struct error *err)
{
    return apply_arguments(shell, draft, NULL, err);
}

static int alter(struct shell *shell, struct error *err)
{
    const struct store_table *table;
    TRY(take_table(shell, &table, err));
    TRY(store_edit_table(shell->store, table->name, apply_changes, shell, err));
    puts("Updating all regions with the new schema...\nDone.");
    return 0;
}

/* ---- Showing ---- */

static int describe(struct shell *shell, struct error *err)
{
    const struct store_table *table;
    TRY(take_table(shell, &table, err));
    TRY(take_end(shell, err));
    printf("Table %s is %s\n%s%s\nCOLUMN FAMILIES DESCRIPTION\n", table->name,
           table->disabled ? "DISABLED" : "ENABLED", table->name,
           table->readonly ? ", {TABLE_ATTRIBUTES => {READONLY => 'true'}}" : "");
    for (size_t i = 0; i < table->family_count; i++) {
        const struct store_family *family = &table->families[i];
        printf("{NAME => '%s', VERSIONS => '%" PRIu32 "', MIN_VERSIONS => '%" PRIu32
               "', TTL => '%s', NEW_VERSION_BEHAVIOR => 'true'}\n",
               family->name, family->versions, family->min_versions,
               family->ttl_s ? arena_printf(&shell->arena, "%" PRIu32 " SECONDS", family->ttl_s)
                             : "FOREVER");
    }
    output_row_count(table->family_count);
    return 0;
}

static int list(struct shell *shell, struct error *err)
{
    struct name_list names;
    TRY(name_list_begin(shell, "TABLE", &names, err));
    const struct store_table *tables;
    size_t count = store_list_tables(shell->view, &tables);
    for (size_t i = 0; i < count; i++)
        if (name_list_admits(&names, tables[i].name))
            puts(tables[i].name);
    name_list_end(&names);
    return 0;
}

static int exists(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The table", &name, err));
    printf("Table %s does %sexist\n", name, store_find_table(shell->view, name) ? "" : "not ");
    return 0;
}

static int is_in_state(struct shell *shell, struct error *err)
{
    const struct store_table *table;
    TRY(take_table(shell, &table, err));
    TRY(take_end(shell, err));
    puts(table->disabled == shell->command->variant ? "true" : "false");
    return 0;
}

/* ---- Changing state ---- */

static int set_state(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The table", &name, err));
    return store_enable_table(shell->store, name, !shell->command->variant, err);
}

static int drop(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The table", &name, err));
    return store_drop_table(shell->store, name, err);
}

static int truncate_table(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The table", &name, err));
    TRY(store_truncate_table(shell->store, name, shell->command->variant, err));
    printf("Truncating '%s' table (it may take a while):\nTruncating table...\n", name);
    return 0;
}

/* ---- Namespaces ---- */

static int change_namespace(struct shell *shell, struct error *err)
{
    const char *name;
    TRY(take_only_name(shell, "The namespace", &name, err));
    return shell->command->variant ? store_drop_namespace(shell->store, name, err)
                                   : store_create_namespace(shell->store, name, err);
}

static int list_namespace(struct shell *shell, struct error *err)
{
    struct name_list names;
    TRY(name_list_begin(shell, "NAMESPACE", &names, err));
    const char *const *namespaces;
    size_t count = store_list_namespaces(shell->view, &namespaces);
    for (size_t i = 0; i < count; i++)
        if (name_list_admits(&names, namespaces[i]))
            puts(namespaces[i]);
    name_list_end(&names);
    return 0;
}

static bool has_namespace(struct store_view *view, const char *name)
{
    const char *const *namespaces;
    for (size_t i = store_list_namespaces(view, &namespaces); i-- > 0;)
        if (!strcmp(namespaces[i], name))
            return true;
    return false;
}

static int list_namespace_tables(struct shell *shell, struct error *err)
{
    const char *wanted;
    TRY(take_only_name(shell, "The namespace", &wanted, err));
    if (!has_namespace(shell->view, wanted))
        return error_set(err, ERR_NOT_FOUND, "Unknown namespace %s!", wanted);
    puts("TABLE");
    const struct store_table *tables;
    size_t count = store_list_tables(shell->view, &tables);
    uint64_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        struct slice name = slice_from(tables[i].name);
        struct slice space = strchr(name.data, ':') ? slice_cut(&name, ':') : SLICE("default");
        if (slice_equal(space, slice_from(wanted))) {
            puts(name.data);
            shown++;
        }
    }
    output_row_count(shown);
    return 0;
}

#define FAMILY_HELP                                                               \
    "  A family is 'name' or {NAME => 'name', ATTRIBUTE => value, ...}:\n"        \
    "    VERSIONS => 3        versions that a column keeps (default 1)\n"         \
    "    TTL => 3600          seconds until a cell expires (default 'FOREVER')\n" \
    "    MIN_VERSIONS => 1    versions that outlive the TTL\n"                    \
    "  READONLY => true makes the table refuse writes.\n"

const struct shell_command shell_table_commands[] = {
    { "create", create, "'table', family, ...[, SPLITS => ['a', 'b']]", "Make a table",
      .details = FAMILY_HELP
      "  In place of SPLITS: SPLITS_FILE => 'path', with a key on each line; or NUMREGIONS => 4,\n"
      "  with SPLITALGO => 'HexStringSplit', 'DecimalStringSplit' or 'UniformSplit'.\n" },
    { "alter", alter, "'table', family, ...", "Add, change or delete families",
      FAMILY_HELP "  {NAME => 'f', METHOD => 'delete'} deletes a family with its data.\n",
      .reads = true },
    { "describe", describe, "'table'", "Show a table's schema", .reads = true },
    { "desc", describe, "'table'", "Short for describe", .reads = true },
    { "list", list, "['regex']", "List the tables", .reads = true },
    { "exists", exists, "'table'", "Say whether a table exists", .reads = true },
    { "enable", set_state, "'table'", .summary = "Allow reads and writes again" },
    { "disable", set_state, "'table'", "Refuse reads and writes", .variant = true },
    { "is_enabled", is_in_state, "'table'", "Say whether a table is enabled", .reads = true },
    { "is_disabled", is_in_state, "'table'", "Say whether a table is disabled", .reads = true,
      .variant = true },
    { "drop", drop, "'table'", .summary = "Delete a disabled table" },
    { "truncate", truncate_table, "'table'", .summary = "Delete every row" },
    { "truncate_preserve", truncate_table, "'table'", "Delete every row, but keep the regions",
      .variant = true },
    { "create_namespace", change_namespace, "'namespace'", .summary = "Make a namespace" },
    { "drop_namespace", change_namespace, "'namespace'", "Delete an empty namespace",
      .variant = true },
    { "list_namespace", list_namespace, "['regex']", "List the namespaces", .reads = true },
    { "list_namespace_tables", list_namespace_tables, "'namespace'", "List a namespace's tables",
      .reads = true },
    { 0 },
};
