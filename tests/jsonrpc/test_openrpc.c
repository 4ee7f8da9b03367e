#include "jsonrpc/fixture.h"

#include "model/expand.h"
#include "model/judge.h"
#include "os/clock.h"
#include "os/files.h"

static seam_error err;

static seam_schema *load(const char *text)
{
    static const char path[] = TEST_BINARY_DIR "/a document.json";
    assert_true(seam_file_write(path, seam_bytes_of(json(text)), &err));
    return seam_openrpc_load(&test_arena, path, SEAM_FRAMING_LINES, &err);
}

static void a_broken_document_gets_its_file_line_and_cause(void **state)
{
    (void)state;
    assert_null(load("\xef\xbb\xbf{\r\n\t'methods': [\r\n,]}"));
    assert_contains(err.message, "a document.json:3:1: ");
    assert_null(load("{'method': []}"));
    assert_contains(err.message, "a document.json:1: this is no OpenRPC document");
}

static void a_broken_method_is_skipped_and_the_rest_stay(void **state)
{
    (void)state;
    const seam_schema *schema =
        load("\xef\xbb\xbf{'methods': [\r\n"
             "{'name': 'caf\xc3\xa9', 'params': [], 'result': {'schema': {'$ref': '#/none'}}},\r\n"
             "{'name': 'caf\xc3\xa9'}, {}, 5, {'name': 'a', 'params': {}},"
             "{'name': 'b', 'params': [{'name': 'x', 'schema': {'$ref': '#/none'}}]},"
             "{'name': 'c', 'params': [{'name': 'x', 'schema': {}}, {'name': 'x', 'schema': {}}]},"
             "{'name': 'd', 'paramStructure': 'named'}]}");
    static const char *const reasons[] = {
        "same name",     "no usable name", "not an object",  "not an array",
        "parameter 1: ", "two parameters", "paramStructure",
    };
    assert_null(schema->methods[0]->skipped);
    assert_contains(schema->methods[0]->caveat, "the result is not checked");
    for (size_t i = 0; i < SEAM_COUNT(reasons); i++)
        assert_contains(schema->methods[i + 1]->skipped, reasons[i]);
    seam_jsonrpc_unload(schema);
}

static void whatever_is_wrong_with_a_method_gets_its_line(void **state)
{
    (void)state;
    const seam_schema *schema = load("{'methods': [5,\n"
                                     "{'params': []},\n"
                                     "{'name': 'a', 'paramStructure': 1},\n"
                                     "{'name': 'b', 'params': [\n"
                                     "  {'name': 'x', 'schema': {}},\n"
                                     "  {'name': 'y', 'schema': 5}]},\n"
                                     "{'name': 'c', 'params': [\n"
                                     "  {'name': 'x', 'schema': {}}, {}]},\n"
                                     "{'name': 'd', 'params': [{'$ref': '#/x-shared'}]},\n"
                                     "{'name': 'e', 'params': [{'name': 'x', 'schema':\n"
                                     "  {'minimum': 'a'}}]},\n"
                                     "{'name': 'f', 'result': []}],\n"
                                     "'x-shared': {'name': 'x'}}");
    static const char *const places[] = {
        ":1: #/methods: ",
        ":2: #/methods/1: ",
        ":3: #/methods/2: ",
        ":6: #/methods/3/params/1: ",
        ":7: #/methods/4/params: ",
        ":13: #/x-shared: ",
        ":11: #/methods/6/params/0/schema/minimum: ",
    };
    for (size_t i = 0; i < SEAM_COUNT(places); i++)
        assert_contains(schema->methods[i]->skipped, places[i]);
    assert_contains(schema->methods[7]->caveat, "a document.json:12: #/methods/7: ");
    seam_jsonrpc_unload(schema);
}

static void parameters_go_by_position_unless_the_version_allows_either(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"1.0.0-rc1", "", "[null,1]"}, {"1.1.12", "", "[null,1]"},
        {"1.2.4", "", "[null,1]"},     {"1.2.4", "'paramStructure': 'either',", "{'b':1}"},
        {"1.2.5", "", "{'b':1}"},      {"1.10.0", "", "{'b':1}"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_to(
            load(seam_arena_printf(&test_arena,
                                   "{'openrpc': '%s', 'methods': [{'name': 'm', %s 'params': "
                                   "[{'name': 'a', 'schema': {}}, {'name': 'b', 'schema': {}}]}]}",
                                   cases[i][0], cases[i][1])),
            false);
        call("m", "{b: 1}");
        assert_contains(sent(), cases[i][2]);
    }
}

static void a_method_with_too_many_parameters_is_skipped(void **state)
{
    (void)state;
    seam_buffer params = {0};
    for (int i = 0; i < 1000; i++)
        seam_buffer_printf(&params, "%s{'name': 'p%d', 'schema': true}", i ? "," : "", i);
    const char *most = seam_buffer_finish(&params, &test_arena).data;
    const seam_schema *schema = load(seam_arena_printf(
        &test_arena,
        "{'methods': [{'name': 'a', 'params': [%s]}, {'name': 'b', 'params': [%s,1]}]}", most,
        most));
    assert_null(schema->methods[0]->skipped);
    assert_contains(schema->methods[1]->skipped, "more than 1000 parameters");
    seam_jsonrpc_unload(schema);
}

static void nothing_off_the_schema_names_a_real_method(void **state)
{
    (void)state;
    const seam_schema *schema =
        load("{'methods': [{'name': 'Seam.Unknown'}, {'name': '@unknown'}, {'name': 'toString'}]}");
    const seam_method *unknown = schema->methods[3];
    assert_true(unknown->off_schema);
    assert_string_equal(unknown->name, "@unknown_");
    assert_true(seam_shape_fits(unknown->params, value_of("{method: \"__proto__\"}"), &err));
    assert_false(seam_shape_fits(unknown->params, value_of("{method: \"toString\"}"), &err));
    assert_false(seam_shape_fits(unknown->params, value_of("{method: \"seam.unknown\"}"), &err));
    for (size_t i = 0; i < schema->raw_frames.count; i++)
        assert_null(strstr(schema->raw_frames.items[i]->bytes.data, "seam.unknown\""));
    seam_jsonrpc_unload(schema);
}

static void examples_and_defaults_come_from_the_document(void **state)
{
    (void)state;
    const seam_schema *schema = notes_schema(SEAM_FRAMING_LINES);
    assert_string_equal(text_of(seam_shape_plain(&test_arena, schema->methods[0]->params)),
                        "{text: \"milk\"}");
    assert_string_equal(text_of(schema->methods[2]->params->fields[1].initial), "10");
    seam_jsonrpc_unload(schema);
}

static void the_verdict_is_on_the_message_that_is_sent(void **state)
{
    (void)state;
    static const struct {
        const char *method, *args;
        seam_validity validity;
    } cases[] = {
        {"put", "{text: 'a'}", SEAM_VALID},
        {"put", "{text: 'a', @id: text, @notify: true}", SEAM_VALID},
        {"put", "{}", SEAM_INVALID},
        {"put", "{text: 'a', @form: omitted}", SEAM_INVALID},
        {"put", "{text: 'a', @params: 1}", SEAM_INVALID},
        {"put", "{@params: {text: 'a'}}", SEAM_VALID},
        {"put", "{text: 'a', more: 1}", SEAM_LENIENT},
        {"put", "{text: [], @form: positional}", SEAM_LENIENT},
        {"put", "{text: [], text: 'a'}", SEAM_UNKNOWN},
        {"put", "{text: '\\xff'}", SEAM_UNKNOWN},
        {"put", "{text: 'a', @id: null}", SEAM_UNKNOWN},
        {"put", "{text: [], @batch: true}", SEAM_INVALID},
        {"find", "{most: 1}", SEAM_VALID},
        {"find", "{most: 1, @form: positional}", SEAM_UNKNOWN},
        {"find", "{most: 0, @form: positional}", SEAM_INVALID},
        {"find", "{most: 0, @form: omitted}", SEAM_VALID},
        {"find", "{word: null}", SEAM_LENIENT},
        {"find", "{@params: 1}", SEAM_LENIENT},
        {"notes.get", "{more: 1}", SEAM_INVALID},
        {"log", "{@id: 5}", SEAM_VALID},
    };
    const seam_schema *schema = notes_schema(SEAM_FRAMING_LINES);
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        const seam_method *method = seam_schema_method(schema, seam_bytes_of(cases[i].method));
        const seam_verdict verdict =
            seam_judge(&test_arena, method->params, value_of(json(cases[i].args)));
        if (verdict.validity != cases[i].validity)
            fail_msg("%s %s: %s", cases[i].method, cases[i].args, verdict.why);
    }
    seam_jsonrpc_unload(schema);
}

static bool has_valid_params(const seam_method *method)
{
    const seam_value *args = seam_expand(&(seam_expander){.arena = &test_arena}, method->params,
                                         seam_shape_plain(&test_arena, method->params));
    return !method->skipped && args &&
           seam_judge(&test_arena, method->params, args).validity == SEAM_VALID;
}

static void nearly_all_methods_of_public_documents_get_valid_parameters(void **state)
{
    (void)state;
    seam_paths files = {0};
    if (!seam_path_is_folder(SEAM_DATA "/openrpc"))
        skip();
    assert_true(seam_folder_list(&test_arena, SEAM_DATA "/openrpc", &files, &err));
    size_t methods = 0, valid = 0, repeats = 0;
    for (size_t i = 0; i < files.count; i++) {
        if (!strstr(files.items[i], ".json"))
            continue;
        const int64_t start = seam_clock_now();
        const seam_schema *schema =
            seam_openrpc_load(&test_arena, files.items[i], SEAM_FRAMING_LINES, &err);
        print_message("%s: loaded in %.0f ms\n", files.items[i] + strlen(SEAM_DATA),
                      (double)(seam_clock_now() - start) / 1e3);
        assert_non_null(schema);
        for (size_t k = 0; k < schema->method_count && !schema->methods[k]->off_schema; k++) {
            const seam_method *method = schema->methods[k];
            const bool repeated = method->skipped && strstr(method->skipped, "the same name");
            repeats += repeated;
            methods += !repeated;
            if (has_valid_params(method))
                valid++;
            else
                print_message("  none for %s\n", method->name);
        }
        seam_jsonrpc_unload(schema);
    }
    print_message("valid parameters for %zu of %zu methods; %zu more entries repeat a name\n",
                  valid, methods, repeats);
    assert_true(methods > 0 && valid * 100 >= methods * 98);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_document_gets_its_file_line_and_cause),
        cmocka_unit_test(a_broken_method_is_skipped_and_the_rest_stay),
        cmocka_unit_test(whatever_is_wrong_with_a_method_gets_its_line),
        cmocka_unit_test(parameters_go_by_position_unless_the_version_allows_either),
        cmocka_unit_test(a_method_with_too_many_parameters_is_skipped),
        cmocka_unit_test(nothing_off_the_schema_names_a_real_method),
        cmocka_unit_test(examples_and_defaults_come_from_the_document),
        cmocka_unit_test(the_verdict_is_on_the_message_that_is_sent),
        cmocka_unit_test(nearly_all_methods_of_public_documents_get_valid_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, disconnect);
}
