tenure_unit_test(options-test SOURCES options_test.c parse_line.c LIBRARIES tenure_options tenure_tools)

set(logs ${PROJECT_SOURCE_DIR}/vm/logs)
tenure_unit_test(renderings-test LIBRARIES tenure_options tenure_tools
                 SOURCES renderings_test.c parse_line.c ${logs}/go_trace.c ${logs}/hotspot_text.c
                         ${logs}/json.c ${logs}/log.c ${logs}/sink.c)

tenure_script_test(options/modes modes.test)
