# One libFuzzer program for each file in targets/. It needs clang; `run` builds and runs them.
cmake_minimum_required(VERSION 3.18)
project(benchbook_fuzz LANGUAGES C)

set(ROOT ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_C_STANDARD 17)
set(SANITIZERS address,undefined)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer
                    -fsanitize=fuzzer-no-link,${SANITIZERS} -fno-sanitize-recover=all)
add_subdirectory(${ROOT} benchbook EXCLUDE_FROM_ALL)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS ${ROOT}/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(fuzzing STATIC fuzz.c ${cli_sources})
target_link_libraries(fuzzing PUBLIC core)

file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzzing)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,${SANITIZERS})
endforeach()
