dremlin_library(base USES fmt::fmt Threads::Threads crypto simdjson ${CMAKE_DL_LIBS})
