# Sets TENURE_JDK to the home of the JDK to build with, and defines the interface target tenure_jni for its
# headers. Any release that the VM hosts gives a build that runs on all of them. Unless one is named, it takes the
# oldest, whatever the default `java` is, since the tests' main run needs 17.

function(tenure_is_jdk release home result)
  set(${result} FALSE PARENT_SCOPE)
  if(EXISTS "${home}/release" AND EXISTS "${home}/include/jni.h" AND EXISTS "${home}/bin/javac")
    file(STRINGS "${home}/release" version REGEX "^JAVA_VERSION=\"${release}[.\"]")
    if(version)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

set(TENURE_JDK "" CACHE PATH "Home of the JDK to build with")
if(TENURE_JDK)
  set(candidates "${TENURE_JDK}")
else()
  find_program(DEFAULT_JAVAC javac)
  get_filename_component(default_home "${DEFAULT_JAVAC}" REALPATH)
  string(REGEX REPLACE "/bin/javac$" "" default_home "${default_home}")
  file(GLOB installed /usr/lib/jvm/* /usr/lib64/jvm/* "$ENV{HOME}/.sdkman/candidates/java/*")
  set(candidates $ENV{TENURE_JDK} $ENV{JAVA_HOME} "${default_home}" ${installed})
endif()

set(found FALSE)
foreach(release 17 21 25)
  foreach(candidate IN LISTS candidates)
    if(NOT found)
      tenure_is_jdk(${release} "${candidate}" found)
      get_filename_component(home "${candidate}" REALPATH)
    endif()
  endforeach()
endforeach()
if(NOT found)
  list(JOIN candidates ", " tried)
  message(FATAL_ERROR "No JDK 17, 21 or 25 found (tried ${tried}). Install one (Debian: openjdk-17-jdk-headless) "
                      "or name its home with -DTENURE_JDK=DIR.")
endif()
set(TENURE_JDK "${home}" CACHE PATH "Home of the JDK to build with" FORCE)

add_library(tenure_jni INTERFACE)
target_include_directories(tenure_jni SYSTEM INTERFACE ${TENURE_JDK}/include ${TENURE_JDK}/include/linux)
