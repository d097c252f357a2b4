/* The subcommands of `tenure`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef TOOLS_CLI_COMMANDS_H
#define TOOLS_CLI_COMMANDS_H

/* clang-format off */
#define TENURE_COMMANDS(X)                                                  \
    X(run,     "Run a Java program, with java's command line")              \
    X(exec,    "Run a script or build tool, with its javas on Tenure")      \
    X(tune,    "Find the generation sizes that suit a program")             \
    X(compare, "Time a program under several collectors and heap sizes")    \
    X(minheap, "Find the smallest heap in which a program runs")            \
    X(report,  "Summarise logs and results, as text or as a page")          \
    X(asm,     "Assemble Jasmin source into class files")                   \
    X(dis,     "Print class files as Jasmin source")
/* clang-format on */

#define DECLARE_COMMAND(name, summary) int command_##name(int argc, char **argv);
TENURE_COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

#endif
