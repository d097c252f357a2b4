/* Class data sharing. There is no archive to read or write, and the class library asks before it tries. */
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"

#define DEFINE_DISABLED(name)                         \
    JNIEXPORT jboolean JVM_##name(JNIEnv *env UNUSED) \
    {                                                 \
        return false;                                 \
    }
DEFINE_DISABLED(IsSharingEnabled)
DEFINE_DISABLED(IsCDSDumpingEnabled)
DEFINE_DISABLED(IsDumpingClassList)
DEFINE_DISABLED(NeedsClassInitBarrierForCDS)

/* A bit for each of the first three of those. */
JNIEXPORT jint JVM_GetCDSConfigStatus(void)
{
    return 0;
}

/* Fields that no archive has filled stay null, and the class computes them. */
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env UNUSED, jclass class UNUSED)
{
}

/* Zero means that no archive is being written. */
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void)
{
    return 0;
}

#define DEFINE_UNSUPPORTED(name)                         \
    JNIEXPORT jobject JVM_##name(JNIEnv *env)            \
    {                                                    \
        VM_ENTER(env);                                   \
        throw_unsupported(thread, "class data sharing"); \
        return NULL;                                     \
    }
DEFINE_UNSUPPORTED(DefineArchivedModules)
DEFINE_UNSUPPORTED(LogLambdaFormInvoker)
DEFINE_UNSUPPORTED(DumpClassListToFile)
DEFINE_UNSUPPORTED(DumpDynamicArchive)
DEFINE_UNSUPPORTED(LookupLambdaProxyClassFromArchive)
DEFINE_UNSUPPORTED(RegisterLambdaProxyClassForArchiving)
