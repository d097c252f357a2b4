#include "tools/report/page.h"

#include "tools/base/deferred_json.h"
#include "tools/base/embed.h"
#include "tools/base/files.h"

#define PAGE(name) INCLUDE(PAGE_FOLDER name)

EMBED(page_style, PAGE("page.css"));
EMBED(page_chart_library, INCLUDE(CHART_JS));
EMBED(page_script,
      PAGE("theme.js") PAGE("formats.js") PAGE("elements.js") PAGE("controls.js") PAGE("picture.js")
          PAGE("charts.js") PAGE("totals.js") PAGE("live_sites.js") PAGE("run.js") PAGE("heap_map.js")
              PAGE("cast.js") PAGE("object_graph.js") PAGE("story.js") PAGE("copied_spaces.js")
                  PAGE("story_copying.js") PAGE("page_grid.js") PAGE("marking_replay.js")
                      PAGE("story_marking.js") PAGE("counting_replay.js") PAGE("story_counting.js")
                          PAGE("tuning.js") PAGE("comparison.js") PAGE("main.js"));

#define BEFORE_DATA                                                                                  \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                                \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                     \
    "<meta http-equiv=\"Content-Security-Policy\"\n"                                                 \
    "      content=\"default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n" \
    "<meta name=\"generator\" content=\"Tenure " TENURE_VERSION "\">\n"                              \
    "<title>Tenure report</title>\n<style>\n%s</style>\n"                                            \
    "<header><h1>Tenure report</h1></header>\n"                                                      \
    "<main><noscript>This page needs JavaScript.</noscript></main>\n"                                \
    "<script id=\"data\" type=\"application/json\">"
#define AFTER_DATA "</script>\n<script>\n%s</script>\n<script>\n\"use strict\";\n%s</script>\n"

/* Without a '<', nothing in the data can end its script element. */
static int append_data(const char *json, size_t length, void *text)
{
    GString *page = text;
    for (size_t i = 0; i < length; i++) {
        if (json[i] == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c(page, json[i]);
    }
    return 0;
}

bool page_write(const char *path, const json_t *items)
{
    g_autoptr(GString) page = g_string_new(NULL);
    g_string_append_printf(page, BEFORE_DATA, page_style);
    dump_with_deferred(items, append_data, page);
    g_string_append_printf(page, AFTER_DATA, page_chart_library, page_script);
    return result_write(path, page->str, page->len);
}
