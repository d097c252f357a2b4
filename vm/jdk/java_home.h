/* Finding the JDK whose class library the VM hosts. JNI_CreateJavaVM is not told. */
#ifndef VM_JDK_JAVA_HOME_H
#define VM_JDK_JAVA_HOME_H

#include "vm/vm.h"

/* Sets vm.java_home and vm.release. False, having said why, if that JDK is not hosted or its own `java` would
 * refuse an option. */
bool java_home_choose(const vm_options *options);

#endif
