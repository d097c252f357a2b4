/* Finding native libraries: the JDK's, the system's, and the VM itself. */
#ifndef VM_LIBRARIES_H
#define VM_LIBRARIES_H

#include "vm/vm.h"

/* Opens one of the JDK's libraries, such as "zip", and finds a function in it. Either is fatal if absent. */
void *jdk_library_open(const char *name);
void *jdk_library_function(void *library, const char *name);
#define ZIP_FUNCTION(name) KNOWN_ONCE(jdk_library_function(jdk_library_open("zip"), name))

/* The address of a function or variable in a library that is loaded at its first use, to spare every start
 * the cost. Either is fatal if absent. */
void *system_library_symbol(const char *library, const char *name);
#define FROM_LIBRARY(library, symbol) \
    ((__typeof__(&symbol))KNOWN_ONCE(system_library_symbol(library, #symbol)))
#define LIBDEFLATE(symbol) FROM_LIBRARY("libdeflate.so.0", symbol)
#define NETTLE(symbol) FROM_LIBRARY("libnettle.so.8", symbol)

/* The folder of the loaded library that holds `address`, for the caller to free; NULL if none does. */
char *library_folder(const void *address);

#endif
