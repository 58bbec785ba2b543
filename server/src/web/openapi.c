/* The OpenAPI document, made from the table of operations. */
#include <jansson.h>

#include "web/api.h"
#include "web/assets.h"

static json_t *choices_of(const struct param *param)
{
    json_t *choices = json_array();
    for (struct slice rest = slice_from(param->value); rest.size;) {
        struct slice choice = slice_cut(&rest, '|');
        json_array_append_new(choices, json_stringn(choice.data, choice.size));
    }
    return choices;
}

static json_t *schema_of(const struct param *param)
{
    static const char *const types[] = {
        [PARAM_TEXT] = "string",   [PARAM_FLAG] = "boolean", [PARAM_INTEGER] = "integer",
        [PARAM_NUMBER] = "number", [PARAM_SIZE] = "string",  [PARAM_CHOICE] = "string",
    };
    json_t *schema = json_pack("{s:s}", "type", types[param->type]);
    bool numeric = param->type == PARAM_INTEGER || param->type == PARAM_NUMBER;
    if (param->type == PARAM_CHOICE)
        json_object_set_new(schema, "enum", choices_of(param));
    if (param->type == PARAM_INTEGER && (param->min || param->max))
        json_object_update_new(schema, json_pack("{s:I, s:I}", "minimum", (json_int_t)param->min,
                                                 "maximum", (json_int_t)param->max));
    if (param->fallback && !param->repeated)
        json_object_set_new(schema, "default",
                            numeric ? json_loads(param->fallback, JSON_DECODE_ANY, NULL)
                                    : json_string(param->fallback));
    return param->repeated ? json_pack("{s:s, s:o}", "type", "array", "items", schema) : schema;
}

static json_t *parameters_of(const struct query_operation *operation)
{
    json_t *parameters = json_array();
    struct args args = { .tables = { operation->params, api_params } };
    for (const struct param *param = NULL; (param = args_next_param(&args, param));) {
        if (!param->local)
            json_array_append_new(parameters,
                                  json_pack("{s:s, s:s, s:s*, s:b, s:o}", "name", param->name, "in",
                                            "query", "description", param->help, "required",
                                            param->required, "schema", schema_of(param)));
    }
    return parameters;
}

static json_t *path_of(const struct query_operation *operation)
{
    return json_pack("{s:{s:s, s:s, s:s*, s:o, s:{s:{s:s}, s:{s:s}}}}", "get", "operationId",
                     operation->name, "summary", operation->summary, "description",
                     operation->description, "parameters", parameters_of(operation), "responses",
                     "200", "$ref", "#/components/responses/Answer", "default", "$ref",
                     "#/components/responses/Error");
}

void api_write_openapi(struct buf *out)
{
    struct slice frame = embedded_find(web_assets, "openapi.json")->bytes;
    json_t *document = json_loadb(frame.data, frame.size, 0, NULL);
    json_object_set_new(json_object_get(document, "info"), "version", json_string(ISOBAR_VERSION));
    for (const struct query_operation *const *each = query_operations; *each; each++) {
        char path[64];
        snprintf(path, sizeof path, "/api/%s", (*each)->name);
        json_object_set_new(json_object_get(document, "paths"), path, path_of(*each));
    }
    size_t size = json_dumpb(document, NULL, 0, JSON_INDENT(2));
    json_dumpb(document, buf_reserve(out, size), size, JSON_INDENT(2));
    out->size += size;
    json_decref(document);
}
