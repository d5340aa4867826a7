add_executable(dremlin main.cc)
target_link_libraries(dremlin PRIVATE functions)
