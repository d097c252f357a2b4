/* JVM_ functions that the JDK's libraries import, so they must exist, but whose only callers are natives that
 * the VM's own tables and intrinsics replace. */
#include "vm/vm.h"

#define DEFINE_SUPERSEDED(name)                                                   \
    JNIEXPORT void JVM_##name(void)                                               \
    {                                                                             \
        vm_fatal("JVM_%s is private to the JDK, and was called directly", #name); \
    }

/* clang-format off */
#define SUPERSEDED(X)                                                                                        \
    X(AddModuleExports) X(AddModuleExportsToAll) X(AddModuleExportsToAllUnnamed) X(AddReadsModule)           \
    X(AreNestMates) X(ArrayCopy) X(AssertionStatusDirectives) X(CallStackWalk) X(ConstantPoolGetClassAt)     \
    X(ConstantPoolGetClassAtIfLoaded) X(ConstantPoolGetClassRefIndexAt) X(ConstantPoolGetDoubleAt)           \
    X(ConstantPoolGetFieldAt) X(ConstantPoolGetFieldAtIfLoaded) X(ConstantPoolGetFloatAt)                    \
    X(ConstantPoolGetIntAt) X(ConstantPoolGetLongAt) X(ConstantPoolGetMemberRefInfoAt)                       \
    X(ConstantPoolGetMethodAt) X(ConstantPoolGetMethodAtIfLoaded) X(ConstantPoolGetNameAndTypeRefIndexAt)    \
    X(ConstantPoolGetNameAndTypeRefInfoAt) X(ConstantPoolGetSize) X(ConstantPoolGetStringAt)                 \
    X(ConstantPoolGetTagAt) X(ConstantPoolGetUTF8At) X(CurrentTimeMillis) X(DefineModule)                    \
    X(DesiredAssertionStatus) X(DumpThreads) X(FillInStackTrace) X(FindLoadedClass) X(FindPrimitiveClass)    \
    X(GetArrayElement) X(GetArrayLength) X(GetCallerClass) X(GetClassAccessFlags) X(GetClassAnnotations)     \
    X(GetClassConstantPool) X(GetClassContext) X(GetClassDeclaredConstructors) X(GetClassDeclaredFields)     \
    X(GetClassDeclaredMethods) X(GetClassInterfaces) X(GetClassModifiers) X(GetClassSignature)               \
    X(GetClassSigners) X(GetClassTypeAnnotations) X(GetDeclaredClasses) X(GetDeclaringClass)                 \
    X(GetEnclosingMethodInfo) X(GetExtendedNPEMessage) X(GetFieldTypeAnnotations)                            \
    X(GetInheritedAccessControlContext) X(GetMethodParameters) X(GetMethodTypeAnnotations) X(GetNestHost)    \
    X(GetNestMembers) X(GetPermittedSubclasses) X(GetProtectionDomain) X(GetRecordComponents)                \
    X(GetSimpleBinaryName) X(GetStackAccessControlContext) X(GetSystemPackage) X(GetSystemPackages)          \
    X(IHashCode) X(InitClassName) X(InitStackTraceElement) X(InitStackTraceElementArray) X(InternString)     \
    X(InvokeMethod) X(IsArrayClass) X(IsHiddenClass) X(IsInterface) X(IsPrimitiveClass) X(IsRecord)          \
    X(LatestUserDefinedLoader) X(MoreStackWalk) X(NewArray) X(NewInstanceFromConstructor) X(NewMultiArray)   \
    X(PhantomReferenceRefersTo) X(ReferenceClear) X(ReferenceRefersTo) X(SetArrayElement)                    \
    X(SetBootLoaderUnnamedModule) X(SetClassSigners) X(GetManagement) X(CurrentThread)                       \
    X(CreateThreadSnapshot) X(CurrentCarrierThread) X(EnsureMaterializedForStackWalk_func)                   \
    X(ExpandStackFrameInfo) X(FindScopedValueBindings) X(GetClassFileVersion) X(GetNextThreadIdOffset)       \
    X(GetStackTrace) X(IsContinuationsSupported) X(IsForeignLinkerSupported)                                 \
    X(PrintWarningAtDynamicAgentLoad) X(RegisterContinuationMethods) X(ScopedValueCache) X(SetCurrentThread) \
    X(SetScopedValueCache) X(SetStackWalkContinuation) X(SleepNanos) X(TakeVirtualThreadListToUnblock)       \
    X(VirtualThreadDisableSuspend) X(VirtualThreadEnd) X(VirtualThreadHideFrames) X(VirtualThreadMount)      \
    X(VirtualThreadPinnedEvent) X(VirtualThreadStart) X(VirtualThreadUnmount)
/* clang-format on */

SUPERSEDED(DEFINE_SUPERSEDED)
