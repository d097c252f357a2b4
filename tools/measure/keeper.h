/* A process that stands between us and a command, and adopts the command's orphans. All that the command
 * starts is then below the keeper, daemons too, and nothing else is. It ends when they all have, as the
 * command did. */
#ifndef TOOLS_MEASURE_KEEPER_H
#define TOOLS_MEASURE_KEEPER_H

#include <signal.h>
#include <stdbool.h>

/* Signals to a keeper. The first is passed on to all below it. The second kills them, as our own end does. */
#define KEEPER_STOP SIGTERM
#define KEEPER_KILL SIGUSR1

/* Between fork and exec: this process becomes the keeper, and the call returns
 * in a child of it. What the command leaves behind is killed, unless it succeeds and `allows_daemons`. */
void keeper_interpose(bool allows_daemons);

/* So far, of all that are or were below it, to a tick of the kernel's clock. */
double keeper_cpu_ms(pid_t keeper);

#endif
