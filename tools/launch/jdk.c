#include "tools/launch/jdk.h"

#include "tools/base/messages.h"
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The releases whose class library the VM runs, oldest first. */
static const int hosted_releases[] = {17, 21, 25};
#define HOSTED_RELEASES "17, 21 or 25"
enum { ANY_RELEASE = 0 };

static char *read_version(const char *home)
{
    static const char key[] = "JAVA_VERSION=\"";
    g_autofree char *path = g_build_filename(home, "release", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    const char *line = strstr(text, key);
    return line == NULL ? NULL : g_strndup(line + strlen(key), strcspn(line + strlen(key), "\"\n"));
}

static const jdk *open_home(const char *home, int release)
{
    if (home == NULL || *home == '\0')
        return NULL;
    g_autofree char *version = read_version(home);
    g_autofree char *launcher = g_build_filename(home, "bin", "java", NULL);
    int own = version != NULL ? (int)strtol(version, NULL, 10) : 0;
    if (version == NULL || (release != ANY_RELEASE && own != release) ||
        !g_file_test(launcher, G_FILE_TEST_IS_EXECUTABLE))
        return NULL;
    jdk found = {realpath(home, NULL), realpath(launcher, NULL), g_steal_pointer(&version), own};
    return g_memdup2(&found, sizeof found);
}

/* The JDK that a `java`, or a link to one, belongs to. */
static const jdk *open_launcher(const char *link, int release)
{
    g_autofree char *launcher = realpath(link, NULL);
    g_autofree char *home = launcher != NULL ? g_canonicalize_filename("../..", launcher) : NULL;
    return open_home(home, release);
}

/* Scripts run its bin/java, so it may be a prefix with only a link there, as /usr or a conda environment is.
 */
static const jdk *open_variable(const char *name, int release)
{
    const char *folder = g_getenv(name);
    if (folder == NULL || *folder == '\0')
        return NULL;
    g_autofree char *link = g_build_filename(folder, "bin", "java", NULL);
    return open_home(folder, release) ?: open_launcher(link, release);
}

/* Relative entries are passed over: they would run whatever the current folder holds. */
static const jdk *search_path(int release)
{
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path != NULL ? path : "", ":", -1);
    for (char **folder = folders; *folder != NULL; folder++) {
        g_autofree char *link = g_build_filename(*folder, "java", NULL);
        const jdk *found = g_path_is_absolute(*folder) ? open_launcher(link, release) : NULL;
        if (found != NULL)
            return found;
    }
    return NULL;
}

static const jdk *search_usual_folders(int release)
{
    static const char pattern[] = "{/usr/lib/jvm,/usr/lib64/jvm,/opt,~/.sdkman/candidates/java,~/.jdks}/*";
    glob_t homes = {0};
    const jdk *found = NULL;
    glob(pattern, GLOB_BRACE | GLOB_TILDE_CHECK | GLOB_ONLYDIR, NULL, &homes);
    for (size_t i = 0; found == NULL && i < homes.gl_pathc; i++)
        found = open_home(homes.gl_pathv[i], release);
    globfree(&homes);
    return found;
}

const jdk *jdk_find(int release)
{
    return open_variable("JAVA_HOME", release)
               ?: search_path(release) ?: open_home(TENURE_BUILD_JDK, release) ?: search_usual_folders(release);
}

static bool is_hosted(const jdk *candidate)
{
    for (size_t i = 0; candidate != NULL && i < G_N_ELEMENTS(hosted_releases); i++)
        if (candidate->release == hosted_releases[i])
            return true;
    return false;
}

/* The oldest that can run what `release` can, or else the newest. */
static const jdk *find_substitute(int release)
{
    const jdk *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(hosted_releases) && (found == NULL || found->release < release); i++)
        found = jdk_find(hosted_releases[i]) ?: found;
    return found;
}

static const jdk *choose_hosted(void)
{
    const char *named = g_getenv("TENURE_JDK");
    if (named != NULL && *named != '\0') {
        const jdk *asked = open_variable("TENURE_JDK", ANY_RELEASE);
        if (!is_hosted(asked))
            fail("TENURE_JDK is %s, which is not the home of a JDK " HOSTED_RELEASES
                 ". Correct it, or unset it "
                 "to let Tenure search.",
                 named);
        return asked;
    }
    const jdk *usual = open_variable("JAVA_HOME", ANY_RELEASE) ?: search_path(ANY_RELEASE);
    if (is_hosted(usual))
        return usual;
    const jdk *substitute = find_substitute(usual != NULL ? usual->release : ANY_RELEASE);
    if (substitute == NULL)
        fail("no JDK " HOSTED_RELEASES
             " found in JAVA_HOME, on PATH or under /usr/lib/jvm. Tenure runs on the "
             "class library of one: install it (Debian: apt install openjdk-17-jdk-headless), or set "
             "TENURE_JDK "
             "to its home.");
    if (usual != NULL)
        note("your java is %s, and Tenure runs on JDK " HOSTED_RELEASES
             ", so it takes %s in %s. Set TENURE_JDK "
             "to choose.",
             usual->version, substitute->version, substitute->home);
    return substitute;
}

const jdk *jdk_hosted(void)
{
    static const jdk *hosted;
    if (hosted == NULL)
        hosted = choose_hosted();
    return hosted;
}

const char *jdk_tenure_option(void)
{
    static char *option;
    if (option != NULL)
        return option;
    g_autofree char *self = realpath("/proc/self/exe", NULL);
    if (self == NULL)
        fail("cannot find this program's folder, because /proc is not mounted");
    g_autofree char *folder = g_canonicalize_filename("../../lib/tenure", self);
    g_autofree char *vm = g_build_filename(folder, "libjvm.so", NULL);
    if (!g_file_test(vm, G_FILE_TEST_EXISTS))
        fail("the VM is missing: %s does not exist. Build or install Tenure again.", vm);
    return option = g_strconcat("-XXaltjvm=", folder, NULL);
}
