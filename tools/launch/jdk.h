/* Finds installed JDKs, and Tenure's own VM. */
#ifndef TOOLS_LAUNCH_JDK_H
#define TOOLS_LAUNCH_JDK_H

/* The release whose class library the VM runs. */
#define JDK_HOSTED_RELEASE 17

typedef struct {
    char *home;
    char *launcher; /* home/bin/java */
    char *version;  /* such as "17.0.15" */
} jdk;

/* The first JDK of this feature release in JAVA_HOME, on PATH or in the usual folders, or NULL. The
 * result lasts for the life of the process, as do those below. */
const jdk *jdk_find(int release);

/* The JDK that the VM runs on: TENURE_JDK if set, else as jdk_find. Fails if there is none. */
const jdk *jdk_hosted(void);

/* The launcher option that selects Tenure's VM, found relative to this executable. */
const char *jdk_tenure_option(void);

#endif
