/* Finds installed JDKs, and Tenure's own VM. */
#ifndef TOOLS_LAUNCH_JDK_H
#define TOOLS_LAUNCH_JDK_H

typedef struct {
    char *home;
    char *launcher; /* home/bin/java */
    char *version;  /* such as "17.0.15" */
    int release;    /* such as 17 */
} jdk;

/* The first JDK of this feature release in JAVA_HOME, on PATH or in the usual folders, or NULL. The
 * result lasts for the life of the process, as do those below. */
const jdk *jdk_find(int release);

/* The JDK that the VM runs on: TENURE_JDK if set, else that of JAVA_HOME, else that of the `java` on PATH. If
 * the user's is a release that the VM does not host, it says which it takes instead. Fails if there is none.
 */
const jdk *jdk_hosted(void);

/* The launcher option that selects Tenure's VM, found relative to this executable. */
const char *jdk_tenure_option(void);

#endif
