/* The subcommands of `tenure`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef TOOLS_CLI_COMMANDS_H
#define TOOLS_CLI_COMMANDS_H

/*    name     summary */
#define TENURE_COMMANDS(X) X(run, "Run a Java program, with java's command line")

#define DECLARE_COMMAND(name, summary) int command_##name(int argc, char **argv);
TENURE_COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

#endif
