dremlin_library(functions EXCLUDE /geography/s2/ USES types js icui18n icuuc psl re2)

# S2 and its Abseil come from a prefix of their own, whose headers must hide the toolchain's.
file(GLOB s2_libraries ${DREMLIN_S2_PREFIX}/lib/libs2.so ${DREMLIN_S2_PREFIX}/lib/libabsl_*.so)
dremlin_module(geography geography/s2 USES types ${s2_libraries})
target_include_directories(geography_module PRIVATE ${DREMLIN_S2_PREFIX}/include)
target_compile_options(geography_module PRIVATE
    --system-header-prefix=absl/ --system-header-prefix=s2/)
