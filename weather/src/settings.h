/* Reading the INI text of formats and thresholds. */
#ifndef WEATHER_SETTINGS_H
#define WEATHER_SETTINGS_H

#include "base/embedded.h"
#include "base/error.h"
#include "weather/variable.h"

/* The files of configs/, compiled in. */
extern const struct embedded_file builtin_formats[], builtin_thresholds[];

typedef int setting_handler(void *context, const char *section, const char *key, const char *value,
                            struct error *err);

/* Hands over each `key = value` in turn. An error names the file and the line. */
int settings_read(const char *name, struct slice text, setting_handler *handle, void *context,
                  struct error *err);

int setting_number(struct slice text, wx_value *out, struct error *err);

/* The index of `text` among `count` choices. */
int setting_choice(const char *text, const char *const *choices, int count, struct error *err);

#endif
