cmake_minimum_required(VERSION 3.18)
project(benchbook VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "A lab notebook for people who make programs faster")

option(BENCHBOOK_TESTS "Build the unit tests (needs CUnit)" OFF)
option(BENCHBOOK_STRICT "Treat warnings as errors" OFF)
option(BENCHBOOK_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_C_FLAGS_RELEASE "-O2" CACHE STRING "Flags of the Release build" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PACKAGES REQUIRED IMPORTED_TARGET
                  sqlite3>=3.35 libgit2 libcjson nettle libutf8proc zlib)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wundef
                    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
                    -Wno-missing-field-initializers -Wno-overlength-strings
                    $<$<BOOL:${BENCHBOOK_STRICT}>:-Werror>)

set(GENERATED ${PROJECT_BINARY_DIR}/generated)

# Writes ENTRY(name) for each file, for a C file to include as a list.
function(list_file_names output)
  set(entries "")
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME_WE)
    string(APPEND entries "ENTRY(${name})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${GENERATED}/${output} CONTENT "${entries}")
endfunction()

# Writes the bytes of each file as one C string, with commas between.
function(embed_files output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(strings "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    list(APPEND strings "\"${bytes}\"")
  endforeach()
  list(JOIN strings ",\n" embedded)
  file(CONFIGURE OUTPUT ${GENERATED}/${output} CONTENT "${embedded}\n" @ONLY)
endfunction()

file(GLOB migrations CONFIGURE_DEPENDS schema/*.sql)
embed_files(migrations.inc ${migrations})
file(GLOB older_versions CONFIGURE_DEPENDS schema/older/*.sql)
embed_files(older_versions.inc ${older_versions})
embed_files(page_css.inc ${PROJECT_SOURCE_DIR}/lib/render/page.css)
embed_files(link_wrapper.inc ${PROJECT_SOURCE_DIR}/lib/workspace/link_wrapper.sh)
set(COMPLETION ${PROJECT_SOURCE_DIR}/cli/completions/benchbook)
embed_files(completions.inc ${COMPLETION}.bash ${COMPLETION}.fish ${COMPLETION}.zsh)

file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.c)
list_file_names(commands.inc ${commands})

# The launcher is embedded in the binary. A child inherits its peak memory, so it is never
# sanitized, and is linked statically where the C library allows.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS -static)
check_c_source_compiles("int main(void) { return 0; }" CAN_LINK_STATICALLY)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
file(GLOB launcher_sources CONFIGURE_DEPENDS lib/measure/launcher/*.c)
add_executable(launcher ${launcher_sources})
target_include_directories(launcher PRIVATE lib)
target_compile_options(launcher PRIVATE -fno-sanitize=all)
target_link_options(launcher PRIVATE -s -fno-sanitize=all
                    $<$<BOOL:${CAN_LINK_STATICALLY}>:-static>)
set_target_properties(launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GENERATED})
set_source_files_properties(lib/measure/launcher_image.c PROPERTIES
                            OBJECT_DEPENDS ${GENERATED}/launcher
                            COMPILE_DEFINITIONS LAUNCHER_FILE="${GENERATED}/launcher")

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS lib/*.c db/*.c)
list(REMOVE_ITEM core_sources ${launcher_sources})
add_library(core STATIC ${core_sources})
add_dependencies(core launcher)
target_include_directories(core PUBLIC . lib ${GENERATED})
target_compile_definitions(core PUBLIC BENCHBOOK_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC PkgConfig::PACKAGES ${CSV_LIBRARY} Threads::Threads m)
if(BENCHBOOK_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(core PUBLIC ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(core PUBLIC ${sanitizers})
endif()

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(benchbook ${cli_sources})
target_link_libraries(benchbook PRIVATE core)

add_custom_command(OUTPUT ${GENERATED}/benchbook.1 DEPENDS benchbook
                   COMMAND benchbook manual -o ${GENERATED}/benchbook.1)
add_custom_target(man ALL DEPENDS ${GENERATED}/benchbook.1)

set(SHARE ${CMAKE_INSTALL_DATADIR})
install(TARGETS benchbook)
install(FILES contrib/benchbook.h TYPE INCLUDE)
install(FILES ${GENERATED}/benchbook.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${COMPLETION}.bash DESTINATION ${SHARE}/bash-completion/completions RENAME benchbook)
install(FILES ${COMPLETION}.fish DESTINATION ${SHARE}/fish/vendor_completions.d)
# Debian's zsh looks in vendor-completions under /usr, and in site-functions only under /usr/local.
install(FILES ${COMPLETION}.zsh DESTINATION ${SHARE}/zsh/site-functions RENAME _benchbook)
install(FILES ${COMPLETION}.zsh DESTINATION ${SHARE}/zsh/vendor-completions RENAME _benchbook)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs schema TYPE DOC)
install(PROGRAMS contrib/try-patches DESTINATION ${CMAKE_INSTALL_DOCDIR}/contrib)
install(DIRECTORY contrib/ci DESTINATION ${CMAKE_INSTALL_DOCDIR}/contrib USE_SOURCE_PERMISSIONS)

# `cpack` in the build folder makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "benchbook" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Times a command into a notebook, with the code, inputs and machine
that it ran on, and tests each hypothesis against the old code, measured
again in the same rounds.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, strace")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "linux-perf, valgrind, sqlite3")
include(CPack)

if(BENCHBOOK_TESTS)
  pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
  file(GLOB suites CONFIGURE_DEPENDS tests/unit/test_*.c)
  list_file_names(suites.inc ${suites})
  add_executable(unit-tests tests/unit/main.c ${suites})
  target_compile_definitions(unit-tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
  target_link_libraries(unit-tests PRIVATE core PkgConfig::CUNIT)
endif()
