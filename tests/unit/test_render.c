#include "tests/unit/unit.h"

#include "render/chart.h"
#include "render/csv.h"
#include "render/node.h"
#include "render/render.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Node *new_page(void) {
    return doc_new(test_arena, "title", FORMAT_TEXT);
}

static const char *rendered_for(const Node *page, Format format, Terminal terminal) {
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    page->document->format = format;
    render_document(page, &terminal, out);
    fclose(out);
    const char *text = text_copy(test_arena, bytes);
    free(bytes);
    return text;
}

static const char *rendered(const Node *page, Format format) {
    return rendered_for(page, format, (Terminal){0});
}

static const char *json_without_blanks(const Node *page) {
    char *json = text_copy(test_arena, rendered(page, FORMAT_JSON));
    char *end = json;
    for (const char *at = json; *at; at++) {
        if (*at != ' ' && *at != '\n') {
            *end++ = (char)(*at == '"' ? '\'' : *at);
        }
    }
    *end = '\0';
    return json;
}

static Node *page_of_cases(const char *first, const char *second) {
    const Column columns[] = {
        {"name", "case"}, {"wall_ns.median", "median"}, {"n", "n", .optional = true}};
    Node *page = new_page();
    Node *table = doc_table(page, "cases", columns, COUNT_OF(columns));
    doc_row(table, (Cell[]){cell_text(first), cell_duration(10.6e6), cell_count(1420)});
    doc_row(table, (Cell[]){cell_text(second), cell_duration(NAN), cell_count(6)});
    return page;
}

static void dotted_keys_nest_and_keyless_groups_join_their_parent(void) {
    Node *page = new_page();
    doc_field(page, "wall.min", NULL, cell_count(1));
    doc_field(doc_group(page, NULL, "Section"), "ok", NULL, cell_boolean(true));
    doc_field(page, "wall.max", NULL, (Cell){.kind = CELL_NUMBER, .number = INFINITY});
    doc_field(page, NULL, "for people", cell_count(2));
    doc_field(doc_only_for(doc_group(page, NULL, NULL), 0), "for_csv", NULL, cell_count(3));
    Node *list = doc_list(page, "runs");
    doc_field(list, NULL, NULL, cell_id(test_arena, 'r', 7));
    doc_line(list, TONE_PLAIN, "no value");
    doc_warn(page, "noisy", "twice");
    doc_warn(page, "noisy", "twice");
    EXPECT_TEXT(json_without_blanks(page),
                "{'version':1,'wall':{'min':1,'max':null},'ok':true,'runs':['r7'],"
                "'warnings':[{'code':'noisy','message':'twice'}]}");
}

static void json_keeps_every_digit_and_is_always_utf8(void) {
    Node *page = new_page();
    doc_field(page, "a", NULL, cell_number(0.1 + 0.2));
    doc_field(page, "b", NULL, cell_count(9007199254740992.0));
    doc_field(page, "c", NULL, cell_number(-3));
    doc_field(page, "d", NULL, cell_text("\\\n\x1b\xff\xe6\xbc漢\xed\xa0\x80"));
    EXPECT_TEXT(json_without_blanks(page),
                "{'version':1,'a':0.30000000000000004,'b':9007199254740992,'c':-3,"
                "'d':'\\\\\\n\\u001b\\ufffd\\ufffd\\ufffd漢\\ufffd\\ufffd\\ufffd','warnings':[]}");
}

static void square_of_row(const void *context, size_t row, Cell *cells) {
    (void)context;
    cells[0] = cell_count((double)(row * row));
}

static void rows_from_a_source_reach_json_and_csv(void) {
    Node *page = page_of_cases("a", "b");
    Node *table = doc_table(page, "squares", (Column[]){{"square"}, {"unset"}}, 2);
    doc_rows_from(table, 3, square_of_row, NULL);
    doc_choose_csv(table);
    EXPECT_TEXT(rendered(page, FORMAT_CSV), "square,unset\n0,\n1,\n4,\n");
    CU_ASSERT_PTR_NOT_NULL(strstr(json_without_blanks(page), "{'square':4,'unset':null}]"));
}

static void csv_holds_no_formula_and_the_guard_can_be_undone(void) {
    EXPECT_TEXT(rendered(page_of_cases("=SUM(A1,\"x\")", "'-O2"), FORMAT_CSV),
                "name,wall_ns.median,n\n\"'=SUM(A1,\"\"x\"\")\",10600000,1420\n''-O2,,6\n");
    EXPECT_TEXT(csv_unguard("'=1"), "=1");
    EXPECT_TEXT(csv_unguard("''-O2"), "'-O2");
    EXPECT_TEXT(csv_unguard("'tis"), "'tis");
}

static void csv_without_a_table_is_one_row_of_fields(void) {
    Node *page = new_page();
    doc_field(page, "speedup", "speedup", cell_speedup(-0.5));
    doc_field(doc_group(page, "means", NULL), "harmonic", NULL, cell_number(2));
    EXPECT_TEXT(rendered(page, FORMAT_CSV), "speedup,means.harmonic\n-0.5,2\n");
}

static void csv_wants_what_json_wants(void) {
    Node *page = new_page();
    CU_ASSERT_FALSE(doc_wants(page, AUDIENCE_JSON) || doc_wants(page, 0));
    page->document->format = FORMAT_CSV;
    CU_ASSERT_TRUE(doc_wants(page, AUDIENCE_JSON) && doc_wants(page, 0));
    CU_ASSERT_FALSE(doc_wants(page, AUDIENCE_PEOPLE));
}

static void wide_and_combining_characters_stay_aligned(void) {
    EXPECT_TEXT(rendered(page_of_cases("漢字漢", "e\xcc\x81"), FORMAT_TEXT),
                "  case     median      n\n"
                "  漢字漢  10.6 ms  1,420\n"
                "  e\xcc\x81             -      6\n");
}

static void a_narrow_terminal_drops_optional_columns_then_wraps_then_stacks(void) {
    const Node *page = page_of_cases("one-long-name", "b");
    EXPECT_TEXT(rendered_for(page, FORMAT_TEXT, (Terminal){.columns = 24}),
                "  case            median\n  one-long-name  10.6 ms\n  b                    -\n");
    EXPECT_TEXT(rendered_for(page, FORMAT_TEXT, (Terminal){.columns = 21}),
                "  case         median\n  one-long-n  10.6 ms\n  ame\n  b                 -\n");
    EXPECT_TEXT(rendered_for(page, FORMAT_TEXT, (Terminal){.columns = 20}),
                "  case\n    one-long-name\n  median\n    10.6 ms\n\n"
                "  case\n    b\n  median\n    -\n");
}

static void a_pipe_wraps_prose_but_keeps_data_whole(void) {
    char *words = NEW_ARRAY(test_arena, char, 151);
    memset(words, 'x', 150);
    words[60] = ' ';
    Node *page = new_page();
    doc_line(page, TONE_PLAIN, "%s", words);
    doc_field(page, NULL, "a", cell_text(words));
    EXPECT_TEXT(rendered(page, FORMAT_TEXT),
                text_printf(test_arena, "%.60s\n%s\n  a  %s\n", words, words + 61, words));
}

static void control_and_direction_characters_are_spelt_out(void) {
    char name[] = "a\x1b[2J\r\tb\xc2\x9b???\xff";
    /* A right-to-left override, which has no place in source code. */
    memcpy(strchr(name, '?'), (unsigned char[]){0xe2, 0x80, 0xae}, 3);
    EXPECT_TEXT(terminal_harmless(test_arena, name), "a\\x1b[2J\\x0d b\\u009b\\u202e\\xff");
    EXPECT_TEXT(terminal_cut(test_arena, "漢字漢", 4), "漢…");
}

static void a_patch_is_exact_in_a_pipe_and_harmless_on_a_terminal(void) {
    const char *patch = "--- a\n+++ b\n@@ -1 +1 @@\n--- x\r\n+\x1b\n";
    Node *page = new_page();
    doc_verbatim(page, "patch", patch);
    EXPECT_TEXT(rendered(page, FORMAT_TEXT), patch);
    EXPECT_TEXT(rendered_for(page, FORMAT_TEXT, (Terminal){true, true, 80}),
                "\033[1m--- a\033[0m\n\033[1m+++ b\033[0m\n\033[2m@@ -1 +1 @@\033[0m\n"
                "\033[31m--- x\033[0m\n\033[32m+\\x1b\033[0m\n");
}

static void a_histogram_shows_a_lone_outlier(void) {
    double values[] = {1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6, 2e6};
    Chart chart = {.kind = CHART_HISTOGRAM, .x.unit = CELL_DURATION};
    LIST_ADD(test_arena, &chart.series, (ChartSeries){.values = {values, COUNT_OF(values)}});
    Node *page = new_page();
    doc_chart(page, &chart);
    EXPECT_TEXT(rendered(page, FORMAT_TEXT), "  1.00 ms █      ▂ 2.00 ms\n");
}

static void markdown_fences_outlast_the_backticks_inside(void) {
    Node *page = new_page();
    doc_line(page, TONE_PLAIN, "1. a_b _c_ <b>");
    doc_verbatim(doc_folded(doc_group(page, NULL, "<i>")), NULL, "````\n");
    EXPECT_TEXT(rendered(page, FORMAT_MARKDOWN),
                "1\\. a_b \\_c\\_ &lt;b&gt;\n\n<details><summary>&lt;i&gt;</summary>\n\n"
                "`````text\n````\n`````\n\n</details>\n\n");
}

static void charts_of_a_million_samples_stay_small(void) {
    NumberList values = {0};
    for (size_t i = 0; i < 1000000; i++) {
        LIST_ADD(test_arena, &values, 1e6 + (double)(i * 7919 % 100003));
    }
    Node *page = new_page();
    for (int i = 0; i < 3; i++) {
        Chart chart = {.kind = i == 0 ? CHART_HISTOGRAM : CHART_PLOT};
        LIST_ADD(test_arena, &chart.series,
                 (ChartSeries){.style = i == 2 ? SERIES_LINE : SERIES_POINTS, .values = values});
        doc_chart(page, &chart);
    }
    const char *html = rendered(page, FORMAT_HTML);
    CU_ASSERT_PTR_NOT_NULL(strstr(html, "1,000,000 samples"));
    CU_ASSERT_TRUE(strlen(html) < 40000);
}

static void no_value_puts_nan_or_infinity_into_a_chart(void) {
    const double odd[] = {0, -1, 1, 1e-300, 1e300, NAN, INFINITY};
    const size_t count = COUNT_OF(odd);
    for (size_t i = 0; i < count * count * 6; i++) {
        double first = odd[i % count];
        double second = odd[i / count % count];
        size_t variant = i / count / count;
        Axis axis = {.unit = CELL_DURATION, .logarithmic = variant % 2};
        Chart chart = {.kind = (ChartKind)(variant / 2), .x = axis, .y = axis};
        ChartPoint points[] = {{first, second, first, second, "a"}, {second, first, NAN, NAN}};
        ChartSeries series[] = {{.points = {points, 2}},
                                {.style = SERIES_LINE, .points = {points, 2}}};
        chart.series.items = series;
        chart.series.count = COUNT_OF(series);
        LIST_ADD(test_arena, &chart.rules, (ChartRule){"rule", second});
        Node *page = new_page();
        doc_chart(page, &chart);
        const char *body = strstr(rendered(page, FORMAT_HTML), "<body>");
        REQUIRE(body && !strstr(body, "nan") && !strstr(body, "inf"));
    }
}

SUITE(test_render, TEST(dotted_keys_nest_and_keyless_groups_join_their_parent),
      TEST(json_keeps_every_digit_and_is_always_utf8), TEST(rows_from_a_source_reach_json_and_csv),
      TEST(csv_holds_no_formula_and_the_guard_can_be_undone),
      TEST(csv_without_a_table_is_one_row_of_fields), TEST(csv_wants_what_json_wants),
      TEST(wide_and_combining_characters_stay_aligned),
      TEST(a_narrow_terminal_drops_optional_columns_then_wraps_then_stacks),
      TEST(a_pipe_wraps_prose_but_keeps_data_whole),
      TEST(control_and_direction_characters_are_spelt_out),
      TEST(a_patch_is_exact_in_a_pipe_and_harmless_on_a_terminal),
      TEST(a_histogram_shows_a_lone_outlier), TEST(markdown_fences_outlast_the_backticks_inside),
      TEST(charts_of_a_million_samples_stay_small),
      TEST(no_value_puts_nan_or_infinity_into_a_chart));
