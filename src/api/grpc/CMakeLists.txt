dremlin_library(grpc_api EXCLUDE /module/ USES bigquery_api)

# Which parts of Abseil gRPC's headers call depends on inlining. The linker drops the others.
file(GLOB abseil ${CMAKE_PREFIX_PATH}/lib/libabsl_*.so)
dremlin_module(grpc module USES types google_cloud_cpp_bigquery_protos
    google_cloud_cpp_rpc_status_protos grpc++ grpc gpr protobuf ${abseil})
target_precompiled_header(grpc_module common)
