/* What the climate operations share: whose series to read, and against which years. */
#ifndef QUERY_CLIMATE_SUBJECT_H
#define QUERY_CLIMATE_SUBJECT_H

#include "query/operation.h"
#include "query/station.h"
#include "weather/normals.h"

#define CLIMATE_PARAM_VARS                                                                      \
    {                                                                                           \
        .name = "vars", .value = "A,B", .help = "Variables; by default, temperatures and rain", \
        .repeated = true                                                                        \
    }
#define CLIMATE_PARAMS_BASE                                                                   \
    { .name = "period",                                                                       \
      .value = "YEARS",                                                                       \
      .help = "The base period, such as 1961-1990; by default, the latest standard one that " \
              "the data fill" },                                                              \
    {                                                                                         \
        .name = "min-years", .value = "N", .type = PARAM_INTEGER, .min = 1, .max = 800,       \
        .help = "Years of it that must have data; by default four fifths, 24 of 30"           \
    }

struct climate_subject {
    struct query_station station;
    int count;
    enum wx_variable_id variables[WX_VARIABLE_COUNT];
    struct wx_series months[WX_VARIABLE_COUNT]; /* valid months of each, over all time */
};

/* Reads `station` and `vars`. Without `vars`, takes the usual variables that the station has. */
int climate_subject(const struct query_call *call, struct climate_subject *out, struct error *err);

/* Reads `vars`, and refuses a variable whose months are no plain numbers. Returns how many. */
int climate_arg_variables(const struct query_call *call, enum wx_variable_id out[WX_VARIABLE_COUNT],
                          struct error *err);

/* Makes the station's `variables` those of its days and months, as the next two expect. */
int climate_survey(const struct query_call *call, struct query_station *station, struct error *err);
/* Finds and surveys the station that the call names. */
int climate_station(const struct query_call *call, struct query_station *out, struct error *err);

bool climate_observes(const struct query_station *station, enum wx_variable_id variable);
/* Fails with ERR_INPUT unless it does. */
int climate_require(const struct query_station *station, enum wx_variable_id variable,
                    struct error *err);

/* A station's days, months or years in `range`, from the first with a value to the last. */
int climate_read(const struct query_call *call, const struct query_station *station,
                 enum wx_variable_id variable, enum query_resolution by, struct query_range range,
                 struct wx_series *out, struct error *err);

/* Converts a stamp to a time of a wx_series, and such a time to text in the call's arena. */
int climate_time_of(wx_stamp stamp, enum query_resolution by);
const char *climate_time_text(const struct query_call *call, int time, enum query_resolution by);

static inline double climate_real(wx_value value)
{
    return value == QUERY_MISSING ? NAN : (double)value / (double)WX_ONE;
}

/* Reads `period` and `min-years`, choosing a period for these monthly series if none is given, and
 * states both as rules. */
int climate_base(const struct query_call *call, const struct wx_series *months, int count,
                 struct wx_base *out, struct error *err);

/* States which months and years count. */
void climate_state_completeness(const struct query_call *call);

/* Notes why normals are blank, if any is. */
void climate_explain_normals(const struct query_call *call, enum wx_variable_id variable,
                             struct wx_base base, const struct wx_normal *normals);

/* The unit of a column that holds any of the subject's variables: NULL if they differ. */
const char *climate_common_unit(const struct climate_subject *subject);

#endif
