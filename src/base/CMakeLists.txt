dremlin_library(base USES fmt::fmt Threads::Threads crypto simdjson)
