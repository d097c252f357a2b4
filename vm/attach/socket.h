/* The socket /tmp/.java_pidPID, on which the JDK's tools make their requests. */
#ifndef VM_ATTACH_SOCKET_H
#define VM_ATTACH_SOCKET_H

#include <stdbool.h>

/* Removes what an earlier VM with this process id left. A tool that finds a socket does not ask for one. */
void attach_socket_remove_stale(void);
/* Whether there is no socket, and a tool of this user's, or root's, has left the file that asks for one. */
bool attach_socket_is_asked_for(void);
/* Listens. -1 if it is there already, or after a warning. An earlier one whose file has gone is shut down. */
int attach_socket_open(void);
/* Waits for a connection from this user or root. -1, having closed the socket, once that is shut down. */
int attach_socket_accept(int socket);
/* Safe in a signal handler, and when there is none. */
void attach_socket_remove(void);

#endif
