#include "tools/launch/jdk.h"

#include "tools/base/messages.h"
#include <glob.h>
#include <stdlib.h>
#include <string.h>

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
    if (version == NULL || strtol(version, NULL, 10) != release ||
        !g_file_test(launcher, G_FILE_TEST_IS_EXECUTABLE))
        return NULL;
    jdk found = {realpath(home, NULL), realpath(launcher, NULL), g_steal_pointer(&version)};
    return g_memdup2(&found, sizeof found);
}

/* Relative entries are passed over: they would run whatever the current folder holds. */
static const jdk *search_path(int release)
{
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path != NULL ? path : "", ":", -1);
    for (char **folder = folders; *folder != NULL; folder++) {
        g_autofree char *link = g_build_filename(*folder, "java", NULL);
        g_autofree char *launcher = g_path_is_absolute(*folder) ? realpath(link, NULL) : NULL;
        if (launcher == NULL)
            continue;
        g_autofree char *home = g_canonicalize_filename("../..", launcher);
        const jdk *found = open_home(home, release);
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
    return open_home(g_getenv("JAVA_HOME"), release)
               ?: search_path(release) ?: open_home(TENURE_BUILD_JDK, release) ?: search_usual_folders(release);
}

const jdk *jdk_hosted(void)
{
    static const jdk *hosted;
    if (hosted != NULL)
        return hosted;
    const char *named = g_getenv("TENURE_JDK");
    if (named != NULL && *named != '\0') {
        if ((hosted = open_home(named, JDK_HOSTED_RELEASE)) == NULL)
            fail("TENURE_JDK is %s, which is not the home of a JDK %d. Correct it, or unset it to let "
                 "Tenure search.",
                 named, JDK_HOSTED_RELEASE);
    } else if ((hosted = jdk_find(JDK_HOSTED_RELEASE)) == NULL) {
        fail("no JDK %d found in JAVA_HOME, on PATH or under /usr/lib/jvm. Tenure runs on its class "
             "library: install it (Debian: apt install openjdk-%d-jdk-headless), or set TENURE_JDK to "
             "its home.",
             JDK_HOSTED_RELEASE, JDK_HOSTED_RELEASE);
    }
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
