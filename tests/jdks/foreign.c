/* The native half of ForeignCalls and ForeignArrays. */
#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>

typedef struct {
    int32_t count;
    double mean;
} summary;

typedef struct {
    int64_t words[5];
} wide;

typedef struct {
    int8_t low, high;
} tiny;

double mix(int8_t b, int16_t s, uint16_t c, int32_t i, int64_t j, float f, double d, _Bool z, int32_t k,
           int32_t l)
{
    return (double)(b + s + c + i + j + z + k + l) + f + d;
}

int8_t negate(int8_t value)
{
    return (int8_t)-value;
}

summary add_sample(summary before, double sample)
{
    return (summary){before.count + 1, (before.mean * before.count + sample) / (before.count + 1)};
}

wide reverse(wide all)
{
    return (wide){{all.words[4], all.words[3], all.words[2], all.words[1], all.words[0]}};
}

tiny swap(tiny pair)
{
    return (tiny){pair.high, pair.low};
}

double add_pairs(int count, ...)
{
    va_list rest;
    va_start(rest, count);
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += va_arg(rest, int);
        total += va_arg(rest, double);
    }
    va_end(rest);
    return total;
}

int fail_with(int number)
{
    errno = number;
    return -1;
}

int64_t widen(int8_t (*produce)(void))
{
    return produce();
}

double fold(summary (*step)(summary, double))
{
    return step(step((summary){0, 0}, 2), 5).mean;
}

static void *call_twice(void *action)
{
    ((void (*)(int))action)(1);
    ((void (*)(int))action)(2);
    return NULL;
}

int run_on_new_thread(void *action)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, call_twice, action) || pthread_join(thread, NULL);
}

void double_each(int32_t *numbers, int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] *= 2;
    errno = ERANGE;
}

/* JNI's two newest functions follow GetModule, which is the last in the oldest jni.h. */
static void *after_get_module(JNIEnv *env, int distance)
{
    return ((void *const *)&(*env)->GetModule)[distance];
}

JNIEXPORT jint JNICALL Java_ForeignCalls_jniVersion(JNIEnv *env, jclass class)
{
    (void)class;
    return (*env)->GetVersion(env);
}

JNIEXPORT jboolean JNICALL Java_ForeignCalls_isVirtual(JNIEnv *env, jclass class, jobject thread)
{
    (void)class;
    return ((jboolean(*)(JNIEnv *, jobject))after_get_module(env, 1))(env, thread);
}

JNIEXPORT jlong JNICALL Java_ForeignArrays_utfLength(JNIEnv *env, jclass class, jstring text)
{
    (void)class;
    return ((jlong(*)(JNIEnv *, jstring))after_get_module(env, 2))(env, text);
}
