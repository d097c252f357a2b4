tenure_unit_test(options-test SOURCES options_test.c parse_line.c LIBRARIES tenure_tools)

set(observe ${PROJECT_SOURCE_DIR}/vm/observe)
tenure_unit_test(renderings-test LIBRARIES tenure_tools
                 SOURCES renderings_test.c parse_line.c ${observe}/go_trace.c ${observe}/hotspot_text.c
                         ${observe}/json.c ${observe}/log.c ${observe}/sink.c)
