#include "vm/jdk/java_home.h"
#include "vm/jdk/releases.h"
#include "vm/libraries.h"
#include <dlfcn.h>
#include <libgen.h>
#include <string.h>

/* The feature version in the JDK's `release` file, or 0. */
static long version_of(const char *home)
{
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = vm_format("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    long version = 0;
    for (char line[256]; !version && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            version = strtol(line + strlen(key), NULL, 10);
    fclose(file);
    return version;
}

/* Under the JDK's launcher it is that launcher's. A program that embeds the VM may say which. */
static const char *choose(const vm_options *options)
{
    char *launcher_libraries = library_folder(dlsym(RTLD_DEFAULT, "JLI_Launch"));
    if (launcher_libraries)
        return dirname(launcher_libraries);
    const char *given = options_property(options, "java.home");
    if (given)
        return given;
    const char *named = getenv("TENURE_JDK"), *usual = getenv("JAVA_HOME");
    return named && *named ? named : usual && release_numbered(version_of(usual)) ? usual : TENURE_JDK;
}

static bool is_given(const vm_options *options, const char *start)
{
    for (size_t i = 0; i < options->argument_count; i++)
        if (strncmp(options->arguments[i], start, strlen(start)) == 0)
            return true;
    return false;
}

static bool knows_options(const vm_release *release, const vm_options *options)
{
    if (is_given(options, "-XX:+IgnoreUnrecognizedVMOptions"))
        return true;
    for (const char *const *start = release->unknown_options; *start; start++) {
        if (is_given(options, *start)) {
            fprintf(stderr, "Unrecognized option: %.*s needs a newer JDK than %d.\n", (int)strlen(*start) - 1,
                    *start, release->number);
            return false;
        }
    }
    return true;
}

bool java_home_choose(const vm_options *options)
{
    const char *home = choose(options);
    long version = version_of(home);
    if ((vm.release = release_numbered(version)))
        return knows_options(vm.release, options) && (vm.java_home = realpath(home, NULL));
    fputs("Error: Tenure runs on the class library of JDK " HOSTED_RELEASES ", but ", stderr);
    if (version)
        fprintf(stderr, "%s is JDK %ld.\n", home, version);
    else
        fprintf(stderr, "%s holds no JDK.\n", home);
    fputs("Use the `java` of one of those (Debian: openjdk-17-jdk-headless), or `tenure run`, which finds "
          "one.\n",
          stderr);
    return false;
}
